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
 * Opens a question's page in Itemwise, by an LTI launch where the course has an Itemwise activity to sign in through.
 *
 * @package    qbank_itemwise
 * @copyright  2027 The Itemwise authors
 * @license    http://www.gnu.org/copyleft/gpl.html GNU GPL v3 or later
 */

use qbank_itemwise\local\client;

require(__DIR__ . '/../../../config.php');
require_once($CFG->dirroot . '/mod/lti/lib.php');
require_once($CFG->dirroot . '/mod/lti/locallib.php');

$course = get_course(required_param('courseid', PARAM_INT));
$entryid = required_param('entryid', PARAM_INT);
require_login($course, false);
require_capability('qbank/itemwise:view', context_course::instance($course->id));
\core_question\local\bank\helper::require_plugin_enabled('qbank_itemwise');

$details = $DB->get_field('qbank_itemwise_difficulty', 'details', ['courseid' => $course->id, 'entryid' => $entryid], MUST_EXIST);
$page = client::address() . '/#' . json_decode($details)->route;

foreach (get_fast_modinfo($course)->get_instances_of('lti') as $cm) {
    $instance = $DB->get_record('lti', ['id' => $cm->instance], '*', MUST_EXIST);
    if (!$cm->uservisible || !$instance->typeid || !$DB->record_exists('lti_types', ['id' => $instance->typeid])) {
        continue;
    }
    $config = lti_get_type_type_config($instance->typeid);
    if ($config->lti_ltiversion === LTI_VERSION_1P3 && str_starts_with($config->lti_toolurl, client::address() . '/')) {
        $instance->toolurl = $page;
        echo lti_initiate_login($course->id, $cm->id, $instance, $config);
        exit;
    }
}
redirect(new moodle_url($page));
