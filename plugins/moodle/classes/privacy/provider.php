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

namespace qbank_itemwise\privacy;

use core_privacy\local\metadata\collection;
use core_privacy\local\request\approved_contextlist;
use core_privacy\local\request\approved_userlist;
use core_privacy\local\request\contextlist;
use core_privacy\local\request\transform;
use core_privacy\local\request\userlist;
use core_privacy\local\request\writer;

/**
 * Says what is sent to Itemwise, and looks after the one personal fact that is stored here: who connected a course.
 *
 * @package    qbank_itemwise
 * @copyright  2027 The Itemwise authors
 * @license    http://www.gnu.org/copyleft/gpl.html GNU GPL v3 or later
 */
class provider implements
    \core_privacy\local\metadata\provider,
    \core_privacy\local\request\core_userlist_provider,
    \core_privacy\local\request\plugin\provider {
    #[\Override]
    public static function get_metadata(collection $collection): collection {
        $collection->add_database_table(
            'qbank_itemwise_course',
            ['userid' => 'privacy:metadata:course:userid'],
            'privacy:metadata:course',
        );
        return $collection->add_external_location_link('itemwise', [
            'userid' => 'privacy:metadata:itemwise:userid',
            'fullname' => 'privacy:metadata:itemwise:fullname',
            'email' => 'privacy:metadata:itemwise:email',
            'idnumber' => 'privacy:metadata:itemwise:idnumber',
            'groups' => 'privacy:metadata:itemwise:groups',
            'attempts' => 'privacy:metadata:itemwise:attempts',
        ], 'privacy:metadata:itemwise');
    }

    #[\Override]
    public static function get_contexts_for_userid(int $userid): contextlist {
        return (new contextlist())->add_from_sql(
            "SELECT x.id
               FROM {context} x
               JOIN {qbank_itemwise_course} c ON c.courseid = x.instanceid
              WHERE x.contextlevel = :level AND c.userid = :userid",
            ['level' => CONTEXT_COURSE, 'userid' => $userid],
        );
    }

    #[\Override]
    public static function get_users_in_context(userlist $userlist): void {
        $context = $userlist->get_context();
        if ($context->contextlevel == CONTEXT_COURSE) {
            $sql = 'SELECT userid FROM {qbank_itemwise_course} WHERE courseid = ? AND userid > 0';
            $userlist->add_from_sql('userid', $sql, [$context->instanceid]);
        }
    }

    #[\Override]
    public static function export_user_data(approved_contextlist $contextlist): void {
        global $DB;
        foreach ($contextlist as $context) {
            $key = ['courseid' => $context->instanceid, 'userid' => $contextlist->get_user()->id];
            if ($context->contextlevel == CONTEXT_COURSE && $DB->record_exists('qbank_itemwise_course', $key)) {
                $data = (object) ['connectedbyyou' => transform::yesno(true)];
                writer::with_context($context)->export_data([get_string('connection', 'qbank_itemwise')], $data);
            }
        }
    }

    #[\Override]
    public static function delete_data_for_all_users_in_context(\context $context): void {
        self::forget($context, []);
    }

    #[\Override]
    public static function delete_data_for_user(approved_contextlist $contextlist): void {
        foreach ($contextlist as $context) {
            self::forget($context, ['userid' => $contextlist->get_user()->id]);
        }
    }

    #[\Override]
    public static function delete_data_for_users(approved_userlist $userlist): void {
        foreach ($userlist->get_userids() as $userid) {
            self::forget($userlist->get_context(), ['userid' => $userid]);
        }
    }

    /**
     * Forgets who connected a course. It stays connected.
     *
     * @param \context $context
     * @param array $conditions
     */
    private static function forget(\context $context, array $conditions): void {
        global $DB;
        if ($context->contextlevel == CONTEXT_COURSE) {
            $DB->set_field('qbank_itemwise_course', 'userid', 0, ['courseid' => $context->instanceid] + $conditions);
        }
    }
}
