<?php
// This file is part of Moodle - http://moodle.org/
//
// Moodle is free software: you can redistribute it and/or modify
// it under the terms of the GNU General Public License as published by
// the Free Software Foundation, either version 3 of the License, or
// (at your option) any later version.
//
// Moodle is distributed in the hope that it will be useful,
// but WITHOUT ANY WARRANTY; without even the implied warranty of
// MERCHANTABILITY or FITNESS FOR A PARTICULAR PURPOSE.  See the
// GNU General Public License for more details.
//
// You should have received a copy of the GNU General Public License
// along with Moodle.  If not, see <http://www.gnu.org/licenses/>.

namespace qbank_itemwise\local;

/**
 * One run for one course. Each package is recorded once Itemwise has it, so a run that breaks off is simply continued.
 *
 * @package    qbank_itemwise
 * @copyright  2027 The Itemwise authors
 * @license    http://www.gnu.org/copyleft/gpl.html GNU GPL v3 or later
 */
class course_sync {
    /** @var int Entries in one package. */
    private const ENTRIES = 500;

    /** @var int About how many answers go in one package. */
    private const ANSWERS = 20000;

    /** @var int How many seconds to wait for new difficulties before leaving them to the next run. */
    private const PATIENCE = 20;

    /** @var changes */
    private readonly changes $changes;

    /** @var string[] What Itemwise could not read. */
    private array $problems = [];

    /** @var int[] What this run has done. */
    private array $counts = ['marks' => 0, 'questions' => 0, 'quizzes' => 0, 'attempts' => 0, 'difficulties' => 0];

    /**
     * Constructor.
     *
     * @param \stdClass $link The course's row in qbank_itemwise_course.
     * @param client $client
     */
    public function __construct(
        /** @var \stdClass The course's row in qbank_itemwise_course. */
        private readonly \stdClass $link,
        /** @var client */
        private readonly client $client,
    ) {
        $this->changes = new changes($link);
    }

    /**
     * Runs it.
     *
     * @return string[] Problems that did not stop it.
     */
    public function run(): array {
        global $DB;
        $this->open();
        // Marks come first, so that each is judged by what its marker could have seen.
        $this->collect_marks();
        $quizzes = $DB->get_records('quiz', ['course' => $this->link->courseid], 'id', 'id, course, name');
        $exports = array_map(fn($quiz) => new quiz_export($quiz), array_values($quizzes));
        $entries = $this->changes->entries(array_merge(...array_column($exports, 'entryids')));
        foreach (array_chunk($entries, self::ENTRIES, true) as $chunk) {
            $this->send_entries($chunk);
        }
        foreach ($exports as $export) {
            $this->send_quiz($export);
        }
        $this->fetch_difficulties();
        mtrace("Course {$this->link->courseid}: " . json_encode($this->counts + ['bytes' => $this->client->uploaded]));
        return $this->problems;
    }

    /**
     * Finds the course in Itemwise.
     */
    private function open(): void {
        global $CFG, $DB;
        $course = get_course($this->link->courseid);
        $context = \context_course::instance($course->id);
        $remoteid = $this->client->mutate('connectorCourseOpen', 'ConnectorCourseOpenInput', [
            'siteUrl' => $CFG->wwwroot,
            'siteKey' => package::site_key(),
            'contextId' => (string) $course->id,
            'name' => format_string($course->fullname, true, ['context' => $context, 'escape' => false]),
        ], 'courseId')->courseId;
        if ($remoteid === null) {
            throw new \moodle_exception('error_notallowed', 'qbank_itemwise');
        }
        if ($remoteid !== $this->link->remoteid) {
            courses::forget_sent($course->id);
            $this->link->remoteid = $remoteid;
            $DB->set_field('qbank_itemwise_course', 'remoteid', $remoteid, ['id' => $this->link->id]);
        }
    }

    /**
     * Writes the marks that wait, and says what became of each.
     */
    private function collect_marks(): void {
        $course = ['courseId' => $this->link->remoteid];
        $query = 'query ($courseId: ID!) { connectorMarks(courseId: $courseId) {
            markId quizId userId entryId startedAt attemptNumber share replaces feedback markerId givenAt } }';
        $writer = new marks($this->link);
        while ($marks = $this->client->query($query, $course)) {
            $outcomes = array_map(fn($mark) => ['markId' => $mark->markId, 'status' => $writer->write($mark)], $marks);
            $this->client->mutate('connectorMarksReport', 'ConnectorMarksReportInput', $course + ['outcomes' => $outcomes]);
            $this->counts['marks'] += count($marks);
        }
    }

    /**
     * Sends entries. One that cannot be read does not hold up the others.
     *
     * @param string[] $hashes By entry id.
     */
    private function send_entries(array $hashes): void {
        $package = new package();
        question_export::add($package, array_keys($hashes));
        try {
            $this->client->import($this->link->remoteid, get_string('questionbank', 'question'), $package);
        } catch (refusal $refusal) {
            if (!$refusal->ofcontent || count($hashes) === 1) {
                $this->note($refusal);
                return;
            }
            foreach (array_chunk($hashes, (int) ceil(count($hashes) / 2), true) as $half) {
                $this->send_entries($half);
            }
            return;
        }
        $this->changes->record('entry', $hashes);
        $this->counts['questions'] += count($hashes);
    }

    /**
     * Sends a quiz, if it or its attempts have changed.
     *
     * @param quiz_export $export
     */
    private function send_quiz(quiz_export $export): void {
        $quiz = $export->quiz;
        $layout = $this->changes->unsent('quiz', [$quiz->id => [$quiz->name, $export->slots, $export->entryids]]);
        $students = $this->changes->attempts($quiz->id);
        if (!$export->slots || (!$layout && !$students)) {
            return;
        }
        $size = (int) ceil(self::ANSWERS / count($export->slots));
        foreach (array_chunk($students, $size, true) ?: [[]] as $chunk) {
            try {
                $this->client->import($this->link->remoteid, $quiz->name, $export->package(array_keys($chunk)));
            } catch (refusal $refusal) {
                $this->note($refusal);
                return;
            }
            $attempts = array_replace([], ...$chunk);
            $this->changes->record('attempt', $attempts);
            $this->counts['attempts'] += count($attempts);
        }
        $this->changes->record('quiz', $layout);
        $this->counts['quizzes']++;
    }

    /**
     * Notes a package that Itemwise could not read. Any other refusal ends the run.
     *
     * @param refusal $refusal
     */
    private function note(refusal $refusal): void {
        if (!$refusal->ofcontent) {
            throw $refusal;
        }
        $this->problems[] = $refusal->getMessage();
    }

    /**
     * Brings the cache up to date.
     */
    private function fetch_difficulties(): void {
        global $DB;
        $query = 'query ($courseId: ID!, $digest: String) { connectorDifficulties(courseId: $courseId, digest: $digest) {
            digest calibrating
            questions {
                entryId route responseCount difficulty { level logit low high errorRate basis } flags { code message } } } }';
        $deadline = time() + ($this->client->uploaded ? self::PATIENCE : 0);
        $variables = ['courseId' => $this->link->remoteid, 'digest' => $this->link->digest];
        while (($reply = $this->client->query($query, $variables))->calibrating && time() < $deadline) {
            usleep(400000);
        }
        if ($reply->questions === null) {
            return;
        }
        $transaction = $DB->start_delegated_transaction();
        try {
            $DB->delete_records('qbank_itemwise_difficulty', ['courseid' => $this->link->courseid]);
            $DB->insert_records('qbank_itemwise_difficulty', array_map(fn($question) => [
                'courseid' => $this->link->courseid,
                'entryid' => (int) $question->entryId,
                'errorrate' => round($question->difficulty->errorRate, 7),
                'details' => json_encode($question),
            ], $reply->questions));
            $DB->set_field('qbank_itemwise_course', 'digest', $reply->digest, ['id' => $this->link->id]);
            $transaction->allow_commit();
        } catch (\Throwable $e) {
            $transaction->rollback($e);
        }
        $this->counts['difficulties'] = count($reply->questions);
    }
}
