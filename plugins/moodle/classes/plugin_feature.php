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

namespace qbank_itemwise;

use core_question\local\bank\plugin_features_base;
use core_question\local\bank\view;
use qbank_itemwise\local\courses;

/**
 * What the plugin adds to the question bank.
 *
 * @package    qbank_itemwise
 * @copyright  2027 The Itemwise authors
 * @license    http://www.gnu.org/copyleft/gpl.html GNU GPL v3 or later
 */
class plugin_feature extends plugin_features_base {
    #[\Override]
    public function get_question_columns(view $qbank): array {
        $courseid = $qbank->get_courseid();
        // The page on which an administrator orders the columns has no course.
        $shown = !$courseid ||
            (courses::find($courseid) && has_capability('qbank/itemwise:view', \context_course::instance($courseid)));
        return $shown ? [new difficulty_column($qbank)] : [];
    }
}
