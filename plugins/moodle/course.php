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
 * The page on which a teacher connects a course to Itemwise.
 *
 * @package    qbank_itemwise
 * @copyright  2027 The Itemwise authors
 * @license    http://www.gnu.org/copyleft/gpl.html GNU GPL v3 or later
 */

use qbank_itemwise\local\client;
use qbank_itemwise\local\courses;

require(__DIR__ . '/../../../config.php');

$course = get_course(required_param('id', PARAM_INT));
$action = optional_param('action', '', PARAM_ALPHA);
$context = context_course::instance($course->id);
require_login($course, false);
require_capability('qbank/itemwise:manage', $context);
\core_question\local\bank\helper::require_plugin_enabled('qbank_itemwise');
if (!client::is_configured()) {
    throw new moodle_exception('error_notconfigured', 'qbank_itemwise');
}

$url = new moodle_url('/question/bank/itemwise/course.php', ['id' => $course->id]);
$PAGE->set_url($url);
if ($action !== '') {
    require_sesskey();
    if ($action === 'optin') {
        // Nobody may send away what they could not see here.
        require_all_capabilities(['moodle/question:viewall', 'mod/quiz:viewreports', 'moodle/site:accessallgroups'], $context);
        courses::opt_in($course->id, $USER->id);
    } else if ($action === 'optout') {
        courses::opt_out($course->id);
    } else if ($action === 'resend') {
        courses::forget_sent($course->id);
    }
    redirect($url);
}

$title = get_string('connection', 'qbank_itemwise');
$PAGE->set_title($title);
$PAGE->set_heading($course->fullname);
$PAGE->set_pagelayout('incourse');
$PAGE->add_body_class('limitedwidth');
echo $OUTPUT->header();
echo $OUTPUT->heading($title);
echo html_writer::tag('p', get_string('intro', 'qbank_itemwise'));

$link = courses::find($course->id);
if (!$link) {
    echo $OUTPUT->notification(get_string('status_off', 'qbank_itemwise'), 'info', false);
} else if ($link->problem !== null) {
    echo $OUTPUT->notification(nl2br(s($link->problem)), 'warning', false);
} else {
    $status = $link->timesynced ? 'status_synced' : 'status_waiting';
    echo $OUTPUT->notification(get_string($status, 'qbank_itemwise', userdate($link->timesynced)), 'success', false);
}
foreach ($link ? ['resend', 'optout'] : ['optin'] as $name) {
    $type = $link ? single_button::BUTTON_SECONDARY : single_button::BUTTON_PRIMARY;
    $label = get_string($name, 'qbank_itemwise');
    echo $OUTPUT->render(new single_button(new moodle_url($url, ['action' => $name]), $label, 'post', $type));
}
echo $OUTPUT->footer();
