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

namespace qbank_itemwise\task;

use qbank_itemwise\local\client;
use qbank_itemwise\local\course_sync;
use qbank_itemwise\local\courses;

/**
 * Syncs each course that has opted in.
 *
 * @package    qbank_itemwise
 * @copyright  2027 The Itemwise authors
 * @license    http://www.gnu.org/copyleft/gpl.html GNU GPL v3 or later
 */
class sync extends \core\task\scheduled_task {
    #[\Override]
    public function get_name(): string {
        return get_string('task', 'qbank_itemwise');
    }

    #[\Override]
    public function execute(): void {
        global $DB;
        courses::forget_deleted();
        if (!client::is_configured()) {
            return;
        }
        $fault = null;
        $reached = false;
        foreach ($DB->get_records('qbank_itemwise_course', null, 'timesynced, id') as $link) {
            $started = time();
            try {
                $problems = (new course_sync($link, new client()))->run();
                $reached = true;
            } catch (\Throwable $failure) {
                abort_all_db_transactions();
                if (!$failure instanceof \moodle_exception || $failure->errorcode === 'error_unreachable') {
                    $fault = $failure;
                }
                $problems = [$failure->getMessage()];
            }
            $outcome = $problems ? ['problem' => implode("\n", $problems)] : ['problem' => null, 'timesynced' => $started];
            $DB->update_record('qbank_itemwise_course', ['id' => $link->id] + $outcome);
            foreach ($problems as $problem) {
                mtrace("Course $link->courseid: $problem");
            }
        }
        // A task that fails is shown to the administrator, but also put off for up to a day, which would hold up sound courses.
        if ($fault && !$reached) {
            throw $fault;
        }
    }
}
