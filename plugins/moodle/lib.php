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

/**
 * Callbacks.
 *
 * @package    qbank_itemwise
 * @copyright  2027 The Itemwise authors
 * @license    http://www.gnu.org/copyleft/gpl.html GNU GPL v3 or later
 */

/**
 * Adds the page on which a course opts in.
 *
 * @param navigation_node $navigation
 * @param stdClass $course
 * @param context $context
 */
function qbank_itemwise_extend_navigation_course(navigation_node $navigation, stdClass $course, context $context): void {
    if (\qbank_itemwise\local\client::is_configured() && has_capability('qbank/itemwise:manage', $context)) {
        $url = new moodle_url('/question/bank/itemwise/course.php', ['id' => $course->id]);
        $navigation->add(get_string('connection', 'qbank_itemwise'), $url, navigation_node::TYPE_SETTING, null, 'qbank_itemwise');
    }
}
