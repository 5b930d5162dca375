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
 * English strings.
 *
 * @package    qbank_itemwise
 * @copyright  2027 The Itemwise authors
 * @license    http://www.gnu.org/copyleft/gpl.html GNU GPL v3 or later
 */

$string['basis_measured'] = 'From {$a} responses';
$string['basis_predicted'] = 'Predicted';
$string['basis_stated'] = 'As stated in its tags';
$string['basis_uninformed'] = 'No evidence yet';
$string['connection'] = 'Itemwise connection';
$string['difficulty'] = 'Difficulty';
$string['difficulty_help'] = 'How hard Itemwise finds the question for this course\'s students, from 1 (very easy) to 5 (very hard). Below the level are the Rasch difficulty in logits and its 95% interval: the wider it is, the less is known. Follow the link for the evidence, and for what to do about a flag.';
$string['error_notallowed'] = 'This course is in Itemwise already, where an instructor has to allow the connection. Open Itemwise from the course, then Import.';
$string['error_notconfigured'] = 'An administrator has to enter the address of Itemwise and a token in the plugin\'s settings.';
$string['error_nothttps'] = 'The address of Itemwise must begin with https://, unless it is a loopback address such as http://127.0.0.1.';
$string['error_refused'] = 'Itemwise refused: {$a}';
$string['error_unreachable'] = 'Itemwise could not be reached ({$a}). If it is running, check its address, and the blocked hosts and allowed ports under HTTP security.';
$string['flag_dependent'] = 'Depends on another';
$string['flag_dif'] = 'Differs by group';
$string['flag_drift'] = 'Has drifted';
$string['flag_high_variation'] = 'Answers vary widely';
$string['flag_misfit'] = 'Erratic';
$string['flag_miskey'] = 'Check the key';
$string['flag_misunderstood'] = 'May be misunderstood';
$string['flag_negative_discrimination'] = 'Strong students miss it';
$string['flag_no_discrimination'] = 'Does not discriminate';
$string['flag_other'] = 'Needs a look';
$string['interval'] = '{$a->logit} ({$a->low} to {$a->high})';
$string['intro'] = 'Itemwise receives this course\'s questions and finished quiz attempts, with each student\'s name, email address, ID number and groups. The question bank then shows how hard each question is, and marks that you give or approve in Itemwise are written to the attempts.';
$string['itemwise:manage'] = 'Connect a course to Itemwise';
$string['itemwise:view'] = 'See difficulties in the question bank';
$string['level1'] = 'Very easy';
$string['level2'] = 'Easy';
$string['level3'] = 'Medium';
$string['level4'] = 'Hard';
$string['level5'] = 'Very hard';
$string['notyet'] = 'Not yet known';
$string['optin'] = 'Connect this course';
$string['optout'] = 'Disconnect';
$string['pluginname'] = 'Itemwise';
$string['privacy:metadata:course'] = 'The courses that are connected to Itemwise.';
$string['privacy:metadata:course:userid'] = 'The teacher who connected the course.';
$string['privacy:metadata:itemwise'] = 'For a connected course, finished quiz attempts are sent to the site\'s Itemwise server, to measure questions and suggest marks.';
$string['privacy:metadata:itemwise:attempts'] = 'When each attempt began, its answers and its marks.';
$string['privacy:metadata:itemwise:email'] = 'The student\'s email address, of which Itemwise keeps only a keyed hash.';
$string['privacy:metadata:itemwise:fullname'] = 'The student\'s name.';
$string['privacy:metadata:itemwise:groups'] = 'The student\'s groups in the course.';
$string['privacy:metadata:itemwise:idnumber'] = 'The student\'s ID number.';
$string['privacy:metadata:itemwise:userid'] = 'The student\'s user id.';
$string['resend'] = 'Send everything again';
$string['status_off'] = 'This course is not connected.';
$string['status_synced'] = 'Connected. Up to date as of {$a}.';
$string['status_waiting'] = 'Connected. Everything will be sent within a few minutes.';
$string['task'] = 'Exchange questions, attempts and marks with Itemwise';
$string['token'] = 'Token';
$string['token_desc'] = 'This site\'s connector token, from <code>itemwise token create --site</code>.';
$string['url'] = 'Address';
$string['url_desc'] = 'The address of your Itemwise server, such as https://itemwise.example.edu.';
