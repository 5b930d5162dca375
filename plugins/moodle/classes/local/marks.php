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

use mod_quiz\quiz_attempt;

/**
 * Writes marks from Itemwise into quiz attempts, as Moodle's own grading page does.
 *
 * @package    qbank_itemwise
 * @copyright  2027 The Itemwise authors
 * @license    http://www.gnu.org/copyleft/gpl.html GNU GPL v3 or later
 */
class marks {
    /** @var string A variable in each step that is written here. It names the mark, and survives a regrade. */
    public const TAG = 'itemwise';

    /**
     * Constructor.
     *
     * @param \stdClass $link The course's row in qbank_itemwise_course.
     */
    public function __construct(
        /** @var \stdClass The course's row in qbank_itemwise_course. */
        private readonly \stdClass $link,
    ) {
        global $CFG;
        require_once($CFG->dirroot . '/mod/quiz/locallib.php');
    }

    /**
     * Writes one mark, unless it is there already or must give way.
     *
     * @param \stdClass $mark A ConnectorMark of the API.
     * @return string A MarkDeliveryStatus of the API.
     */
    public function write(\stdClass $mark): string {
        global $DB;
        $place = $this->find($mark);
        if (!$place) {
            return 'MISSING';
        }
        // A teacher who saves a mark at the same moment takes the same step number, which the database allows only once.
        $transaction = $DB->start_delegated_transaction();
        try {
            $status = $this->write_to(quiz_attempt::create($place->id), $place->slot, $mark);
            $transaction->allow_commit();
        } catch (\Throwable $e) {
            $transaction->rollback($e);
        }
        return $status;
    }

    /**
     * The attempt and slot that a mark is for, within this course.
     *
     * @param \stdClass $mark
     * @return \stdClass|null
     */
    private function find(\stdClass $mark): ?\stdClass {
        $start = strtotime($mark->startedAt ?? '');
        // A report gives an attempt's start only to the minute.
        $places = package::rows(
            "SELECT a.id, a.attempt, a.timestart, qa.slot
               FROM {quiz_attempts} a
               JOIN {quiz} z ON z.id = a.quiz
               JOIN {question_attempts} qa ON qa.questionusageid = a.uniqueid
               JOIN {question_versions} v ON v.questionid = qa.questionid
              WHERE z.course = :courseid AND z.id = :quizid AND a.userid = :userid AND a.preview = 0 AND a.state = 'finished'
                    AND a.timestart >= :minute AND a.timestart < :nextminute AND v.questionbankentryid :ids",
            [(int) $mark->entryId],
            [
                'courseid' => $this->link->courseid,
                'quizid' => (int) $mark->quizId,
                'userid' => (int) $mark->userId,
                'minute' => $start - $start % MINSECS,
                'nextminute' => $start - $start % MINSECS + MINSECS,
            ],
        );
        if (count($places) > 1) {
            $places = array_filter($places, fn($place) => $place->timestart == $start) ?: $places;
        }
        if (count($places) > 1) {
            $places = array_filter($places, fn($place) => $place->attempt == $mark->attemptNumber);
        }
        return count($places) === 1 ? reset($places) : null;
    }

    /**
     * Writes a mark to its place.
     *
     * @param quiz_attempt $attempt
     * @param int $slot
     * @param \stdClass $mark
     * @return string
     */
    private function write_to(quiz_attempt $attempt, int $slot, \stdClass $mark): string {
        global $DB;
        $usage = \question_engine::load_questions_usage_by_activity($attempt->get_uniqueid());
        $answer = $usage->get_question_attempt($slot);
        $tag = "$mark->markId $mark->givenAt";
        $given = strtotime($mark->givenAt);
        $byhand = null;
        $fraction = null;
        foreach ($answer->get_step_iterator() as $step) {
            if ($step->get_behaviour_var(self::TAG) === $tag) {
                return 'WRITTEN';
            }
            // A comment saves the mark again unchanged. Once ours has been given, that confirms the one in Moodle.
            $counts = $step->get_timecreated() >= $given || !self::same($step->get_fraction(), $fraction);
            if ($step->has_behaviour_var(self::TAG)) {
                $byhand = null;
            } else if ($step->has_behaviour_var('mark') && $counts) {
                $byhand = $step->get_fraction() === null ? null : $step;
            }
            $fraction = $step->get_fraction();
        }
        // Only someone who saw a mark that was given by hand can replace it.
        if ($byhand && ($byhand->get_timecreated() >= $given || !self::same($fraction, $mark->replaces))) {
            return 'KEPT';
        }
        if ($mark->share === null && $fraction === null) {
            return 'WRITTEN';
        }
        $markerid = (int) ($mark->markerId ?? $this->link->userid);
        if (!self::may_mark($markerid, $attempt)) {
            return 'REFUSED';
        }
        if ($answer->get_max_mark() <= 0) {
            return 'MISSING';
        }

        [$comment, $format] = self::comment_by_hand($answer);
        if ($mark->feedback !== null) {
            $html = $format == FORMAT_HTML ? $comment : nl2br(s($comment));
            [$comment, $format] = [($html === '' ? '' : "<div>$html</div>") . nl2br(s($mark->feedback)), FORMAT_HTML];
        }
        $answer->process_action([
            '-comment' => $comment,
            '-commentformat' => $format,
            '-mark' => $mark->share === null ? '' : sprintf('%.7F', min(1, max(0, $mark->share)) * $answer->get_max_mark()),
            '-maxmark' => $answer->get_max_mark(),
            '-' . self::TAG => $tag,
        ], time(), $markerid);
        \question_engine::save_questions_usage_by_activity($usage);
        $DB->update_record('quiz_attempts', [
            'id' => $attempt->get_attemptid(),
            'sumgrades' => $usage->get_total_mark(),
            'timemodified' => time(),
        ]);
        $attempt->get_quizobj()->get_grade_calculator()->recompute_final_grade($attempt->get_userid());
        \mod_quiz\event\question_manually_graded::create([
            'objectid' => $answer->get_question_id(),
            'userid' => $markerid,
            'courseid' => $attempt->get_courseid(),
            'context' => $attempt->get_quizobj()->get_context(),
            'other' => ['quizid' => $attempt->get_quizid(), 'attemptid' => $attempt->get_attemptid(), 'slot' => $slot],
        ])->trigger();
        return 'WRITTEN';
    }

    /**
     * The last comment that was written in Moodle. One from Itemwise follows it, and goes with its mark.
     *
     * @param \question_attempt $answer
     * @return array The text, which may be empty, and its format.
     */
    private static function comment_by_hand(\question_attempt $answer): array {
        $byhand = ['', FORMAT_HTML];
        $shown = null;
        foreach ($answer->get_step_iterator() as $step) {
            if (!$step->has_behaviour_var('comment')) {
                continue;
            }
            $comment = $step->get_behaviour_var('comment');
            // The grading form saves the comment that it showed again.
            if (!$step->has_behaviour_var(self::TAG) && $comment !== $shown) {
                $byhand = [$comment, $step->get_behaviour_var('commentformat') ?? FORMAT_HTML];
            }
            $shown = $comment;
        }
        return $byhand;
    }

    /**
     * Whether a user could give this mark in Moodle.
     *
     * @param int $userid
     * @param quiz_attempt $attempt
     * @return bool
     */
    private static function may_mark(int $userid, quiz_attempt $attempt): bool {
        $context = $attempt->get_quizobj()->get_context();
        if (!$userid || !has_capability('mod/quiz:grade', $context, $userid)) {
            return false;
        }
        $cm = $attempt->get_cm();
        $separate = groups_get_activity_groupmode($cm) == SEPARATEGROUPS;
        if (!$separate || has_capability('moodle/site:accessallgroups', $context, $userid)) {
            return true;
        }
        $groups = fn($id) => groups_get_all_groups($cm->course, $id, $cm->groupingid, 'g.id', false, true);
        return (bool) array_intersect_key($groups($userid), $groups($attempt->get_userid()));
    }

    /**
     * Whether two shares of the marks are the same, or both absent.
     *
     * @param float|null $a
     * @param float|null $b
     * @return bool
     */
    private static function same(?float $a, ?float $b): bool {
        return $a === null || $b === null ? $a === $b : abs($a - $b) < 0.0001;
    }
}
