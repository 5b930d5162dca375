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
 * Finds what has changed in a course since it was sent. Hashes decide, since Moodle's times miss many changes.
 *
 * @package    qbank_itemwise
 * @copyright  2027 The Itemwise authors
 * @license    http://www.gnu.org/copyleft/gpl.html GNU GPL v3 or later
 */
class changes {
    /** @var int Seconds allowed for long transactions and for servers whose clocks differ. */
    private const OVERLAP = HOURSECS;

    /**
     * Constructor.
     *
     * @param \stdClass $link The course's row in qbank_itemwise_course.
     */
    public function __construct(
        /** @var \stdClass The course's row in qbank_itemwise_course. */
        private readonly \stdClass $link,
    ) {
    }

    /**
     * The changed entries of the course's own banks, and of those that its quizzes use from elsewhere.
     *
     * @param int[] $used The entries that its quizzes use.
     * @return string[] Hashes by entry id.
     */
    public function entries(array $used): array {
        global $DB;
        $context = \context_course::instance($this->link->courseid);
        $own = $DB->get_fieldset_sql(
            "SELECT e.id
               FROM {question_bank_entries} e
               JOIN {question_categories} c ON c.id = e.questioncategoryid
               JOIN {context} x ON x.id = c.contextid
              WHERE x.id = ? OR " . $DB->sql_like('x.path', '?'),
            [$context->id, "$context->path/%"],
        );
        $ids = array_unique([...$own, ...$used]);
        $facts = [];
        $versions = package::rows(
            "SELECT v.id, v.questionbankentryid, v.status, q.name, q.timemodified, e.idnumber, c.name AS category, c.parent
               FROM {question_versions} v
               JOIN {question} q ON q.id = v.questionid
               JOIN {question_bank_entries} e ON e.id = v.questionbankentryid
               JOIN {question_categories} c ON c.id = e.questioncategoryid
              WHERE q.parent = 0 AND e.id :ids
           ORDER BY v.id",
            $ids,
        );
        foreach ($versions as $row) {
            $facts[$row->questionbankentryid][] = $row;
        }
        $tags = package::rows(
            "SELECT i.id, v.questionbankentryid, i.tagid
               FROM {tag_instance} i
               JOIN {question_versions} v ON v.questionid = i.itemid
              WHERE i.component = 'core_question' AND i.itemtype = 'question' AND v.questionbankentryid :ids
           ORDER BY i.id",
            array_keys($facts),
        );
        foreach ($tags as $row) {
            $facts[$row->questionbankentryid][] = $row;
        }
        return $this->unsent('entry', $facts);
    }

    /**
     * The changed finished attempts at a quiz. A mark that came from Itemwise is no change.
     *
     * @param int $quizid
     * @return string[][] Hashes by user id and attempt id.
     */
    public function attempts(int $quizid): array {
        global $DB;
        $attempts = $DB->get_records_sql(
            "SELECT a.id, a.userid, COUNT(1) AS steps, MAX(s.id) AS laststep, SUM(qa.questionid) AS questions,
                    SUM(s.fraction * qa.slot) AS fractions
               FROM {quiz_attempts} a
          LEFT JOIN {qbank_itemwise_sent} sent ON sent.courseid = :courseid AND sent.kind = 'attempt' AND sent.itemid = a.id
               JOIN {question_attempts} qa ON qa.questionusageid = a.uniqueid
               JOIN {question_attempt_steps} s ON s.questionattemptid = qa.id
              WHERE a.quiz = :quizid AND a.preview = 0 AND a.state = 'finished'
                    AND (sent.id IS NULL OR EXISTS (
                        SELECT 1 FROM {question_attempts} t WHERE t.questionusageid = a.uniqueid AND t.timemodified >= :since))
                    AND NOT EXISTS (
                        SELECT 1 FROM {question_attempt_step_data} d WHERE d.attemptstepid = s.id AND d.name = :tag)
           GROUP BY a.id, a.userid",
            [
                'courseid' => $this->link->courseid,
                'quizid' => $quizid,
                'since' => $this->link->timesynced - self::OVERLAP,
                'tag' => '-' . marks::TAG,
            ],
        );
        $changed = [];
        foreach ($this->unsent('attempt', $attempts) as $id => $hash) {
            $changed[$attempts[$id]->userid][$id] = $hash;
        }
        return $changed;
    }

    /**
     * Those of some items that differ from what was sent.
     *
     * @param string $kind
     * @param array $facts By id, whatever changes when the item does.
     * @return string[] Hashes by id.
     */
    public function unsent(string $kind, array $facts): array {
        $hashes = array_map(fn($item) => sha1(serialize($item)), $facts);
        $sql = 'SELECT itemid, hash FROM {qbank_itemwise_sent} WHERE courseid = :courseid AND kind = :kind AND itemid :ids';
        $sent = package::rows($sql, array_keys($facts), ['courseid' => $this->link->courseid, 'kind' => $kind]);
        return array_diff_assoc($hashes, array_column($sent, 'hash', 'itemid'));
    }

    /**
     * Records that Itemwise has these items.
     *
     * @param string $kind
     * @param string[] $hashes By id.
     */
    public function record(string $kind, array $hashes): void {
        global $DB;
        $key = ['courseid' => $this->link->courseid, 'kind' => $kind];
        foreach (array_chunk($hashes, 1000, true) as $chunk) {
            [$in, $params] = $DB->get_in_or_equal(array_keys($chunk), SQL_PARAMS_NAMED);
            $where = "courseid = :courseid AND kind = :kind AND itemid $in";
            $DB->delete_records_select('qbank_itemwise_sent', $where, $key + $params);
            $rows = array_map(fn($id) => $key + ['itemid' => $id, 'hash' => $chunk[$id]], array_keys($chunk));
            $DB->insert_records('qbank_itemwise_sent', $rows);
        }
    }
}
