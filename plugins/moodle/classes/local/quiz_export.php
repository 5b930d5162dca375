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
 * Puts a quiz in a package, with some students' finished attempts.
 *
 * @package    qbank_itemwise
 * @copyright  2027 The Itemwise authors
 * @license    http://www.gnu.org/copyleft/gpl.html GNU GPL v3 or later
 */
class quiz_export {
    /** @var array[] Its slots, as a backup has them. */
    public readonly array $slots;

    /** @var int[] The entries that it shows or can draw. */
    public readonly array $entryids;

    /**
     * Constructor.
     *
     * @param \stdClass $quiz Its id, course and name.
     */
    public function __construct(
        /** @var \stdClass Its id, course and name. */
        public readonly \stdClass $quiz,
    ) {
        global $DB;
        $rows = $DB->get_records_sql(
            "SELECT s.slot, s.displaynumber, s.maxmark, r.questionbankentryid, r.version, sr.filtercondition
               FROM {quiz_slots} s
          LEFT JOIN {question_references} r ON r.component = 'mod_quiz' AND r.questionarea = 'slot' AND r.itemid = s.id
          LEFT JOIN {question_set_references} sr ON sr.component = 'mod_quiz' AND sr.questionarea = 'slot' AND sr.itemid = s.id
              WHERE s.quizid = ?
           ORDER BY s.slot",
            [$quiz->id],
        );
        $this->slots = array_map(fn($row) => [
            'slot' => $row->slot,
            'displaynumber' => $row->displaynumber,
            'maxmark' => $row->maxmark,
        ] + ($row->questionbankentryid
            ? ['question_reference' => ['questionbankentryid' => $row->questionbankentryid, 'version' => $row->version]]
            : ['question_set_reference' => ['filtercondition' => $row->filtercondition]]), array_values($rows));
        $pools = array_map(self::pool(...), array_filter(array_unique(array_column($rows, 'filtercondition'))));
        $entryids = array_unique(array_merge(array_filter(array_column($rows, 'questionbankentryid')), ...$pools));
        sort($entryids);
        $this->entryids = $entryids;
    }

    /**
     * A package of the quiz. It holds all of each student's attempts, which lets Itemwise tell them apart.
     *
     * @param int[] $userids
     * @return package
     */
    public function package(array $userids): package {
        $attempts = package::rows(
            "SELECT id, uniqueid, userid, attempt AS attemptnum, state, timestart
               FROM {quiz_attempts}
              WHERE quiz = :quizid AND preview = 0 AND state = 'finished' AND userid :ids
           ORDER BY id",
            $userids,
            ['quizid' => $this->quiz->id],
        );
        $answers = self::answers(array_column($attempts, 'uniqueid'));
        $byusage = package::group($answers, 'questionusageid');
        foreach ($attempts as $attempt) {
            $attempt->{'question_usage'} = ['question_attempts' => ['question_attempt' => $byusage[$attempt->uniqueid] ?? null]];
        }
        // An attempt can hold a question that has since left its pool.
        $answered = package::rows(
            'SELECT questionbankentryid FROM {question_versions} WHERE questionid :ids',
            array_unique(array_column($answers, 'questionid')),
        );

        $package = new package();
        $package->add_quiz([
            'id' => $this->quiz->id,
            'name' => $this->quiz->name,
            'question_instances' => ['question_instance' => $this->slots],
            'attempts' => ['attempt' => $attempts],
        ]);
        question_export::add($package, array_unique([...$this->entryids, ...array_column($answered, 'questionbankentryid')]));
        $this->add_students($package, $userids);
        return $package;
    }

    /**
     * The entries in the categories that a random slot draws on.
     *
     * @param string $json
     * @return int[]
     */
    private static function pool(string $json): array {
        global $CFG, $DB;
        require_once($CFG->libdir . '/questionlib.php');
        $condition = json_decode($json, true);
        $filter = $condition['filter']['category'] ?? [];
        $id = (int) ($filter['values'][0] ?? $condition['questioncategoryid'] ?? 0);
        if (!$DB->record_exists('question_categories', ['id' => $id])) {
            return [];
        }
        $nested = $filter['filteroptions']['includesubcategories'] ?? $filter['includesubcategories'] ??
            $condition['includingsubcategories'] ?? false;
        $sql = 'SELECT id FROM {question_bank_entries} WHERE questioncategoryid :ids';
        return array_column(package::rows($sql, $nested ? array_values(question_categorylist($id)) : [$id]), 'id');
    }

    /**
     * The answers in some attempts, each with its steps folded into one.
     *
     * @param int[] $usageids
     * @return \stdClass[]
     */
    private static function answers(array $usageids): array {
        global $DB;
        $answers = package::rows(
            "SELECT qa.id, qa.questionusageid, qa.slot, qa.questionid, qa.behaviour, qa.responsesummary, s.state, s.fraction
               FROM {question_attempts} qa
               JOIN {question_attempt_steps} s ON s.questionattemptid = qa.id AND s.sequencenumber = (
                        SELECT MAX(sequencenumber) FROM {question_attempt_steps} WHERE questionattemptid = qa.id)
              WHERE qa.questionusageid :ids
           ORDER BY qa.questionusageid, qa.slot",
            $usageids,
        );
        // Only what shows which options were chosen, and the mark before certainty scaled it.
        $data = package::rows(
            "SELECT s.questionattemptid, d.name, d.value
               FROM {question_attempts} qa
               JOIN {question_attempt_steps} s ON s.questionattemptid = qa.id
               JOIN {question_attempt_step_data} d ON d.attemptstepid = s.id
              WHERE qa.questionusageid :ids
                    AND (d.name IN ('_order', '-_rawfraction') OR " . $DB->sql_like('d.name', ':choice') . "
                         OR (d.name = 'answer' AND " . $DB->sql_length('d.value') . " < 5))
           ORDER BY s.sequencenumber",
            $usageids,
            ['choice' => 'choice%'],
        );
        $variables = [];
        foreach ($data as $row) {
            $variables[$row->questionattemptid][$row->name] = ['name' => $row->name, 'value' => $row->value];
        }
        foreach ($answers as $answer) {
            $response = ['variable' => array_values($variables[$answer->id] ?? [])];
            $answer->steps = ['step' => ['state' => $answer->state, 'fraction' => $answer->fraction, 'response' => $response]];
            unset($answer->id, $answer->state, $answer->fraction);
        }
        return $answers;
    }

    /**
     * Adds who the students are, and their groups.
     *
     * @param package $package
     * @param int[] $userids
     */
    private function add_students(package $package, array $userids): void {
        $sql = 'SELECT id, firstname, lastname, email, idnumber FROM {user} WHERE deleted = 0 AND id :ids';
        $package->add_document('users.xml', 'users', ['user' => package::rows($sql, $userids)]);
        // A group whose members are hidden from each other may stand for something private, such as extra time.
        $memberships = package::rows(
            "SELECT g.name, m.userid
               FROM {groups} g
               JOIN {groups_members} m ON m.groupid = g.id
              WHERE g.courseid = :courseid AND g.visibility IN (:everyone, :members) AND m.userid :ids",
            $userids,
            ['courseid' => $this->quiz->course, 'everyone' => GROUPS_VISIBILITY_ALL, 'members' => GROUPS_VISIBILITY_MEMBERS],
        );
        $package->add_document('groups.xml', 'groups', ['group' => array_map(fn($row) => [
            'name' => $row->name,
            'group_members' => ['group_member' => ['userid' => $row->userid]],
        ], $memberships)]);
    }
}
