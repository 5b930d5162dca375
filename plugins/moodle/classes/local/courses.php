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
 * The courses that have opted in.
 *
 * @package    qbank_itemwise
 * @copyright  2027 The Itemwise authors
 * @license    http://www.gnu.org/copyleft/gpl.html GNU GPL v3 or later
 */
class courses {
    /** @var string[] Each has a courseid. */
    private const TABLES = ['qbank_itemwise_course', 'qbank_itemwise_sent', 'qbank_itemwise_difficulty'];

    /**
     * A course's row, if it has opted in.
     *
     * @param int $courseid
     * @return \stdClass|null
     */
    public static function find(int $courseid): ?\stdClass {
        global $DB;
        return $DB->get_record('qbank_itemwise_course', ['courseid' => $courseid]) ?: null;
    }

    /**
     * Opts a course in.
     *
     * @param int $courseid
     * @param int $userid
     */
    public static function opt_in(int $courseid, int $userid): void {
        global $DB;
        if (!self::find($courseid)) {
            $DB->insert_record('qbank_itemwise_course', ['courseid' => $courseid, 'userid' => $userid]);
        }
    }

    /**
     * Opts a course out. What Itemwise has received stays there.
     *
     * @param int $courseid
     */
    public static function opt_out(int $courseid): void {
        global $DB;
        $remoteid = self::find($courseid)?->remoteid;
        foreach (self::TABLES as $table) {
            $DB->delete_records($table, ['courseid' => $courseid]);
        }
        if (!$remoteid) {
            return;
        }
        try {
            (new client())->mutate('connectorCourseClose', 'CourseIdInput', ['courseId' => $remoteid]);
        } catch (\moodle_exception $e) {
            // Itemwise also notices a course that has gone quiet.
            debugging($e->getMessage(), DEBUG_DEVELOPER);
        }
    }

    /**
     * Makes the next run send everything.
     *
     * @param int $courseid
     */
    public static function forget_sent(int $courseid): void {
        global $DB;
        $DB->delete_records('qbank_itemwise_sent', ['courseid' => $courseid]);
        $DB->set_field('qbank_itemwise_course', 'timesynced', 0, ['courseid' => $courseid]);
    }

    /**
     * Deletes what is left of deleted courses and attempts.
     */
    public static function forget_deleted(): void {
        global $DB;
        $DB->delete_records_select('qbank_itemwise_course', 'courseid NOT IN (SELECT id FROM {course})');
        foreach (array_slice(self::TABLES, 1) as $table) {
            $DB->delete_records_select($table, 'courseid NOT IN (SELECT courseid FROM {qbank_itemwise_course})');
        }
        $DB->delete_records_select(
            'qbank_itemwise_sent',
            "kind = 'attempt' AND NOT EXISTS (SELECT 1 FROM {quiz_attempts} a WHERE a.id = {qbank_itemwise_sent}.itemid)",
        );
    }
}
