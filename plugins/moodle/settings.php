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
 * The site's settings.
 *
 * @package    qbank_itemwise
 * @copyright  2027 The Itemwise authors
 * @license    http://www.gnu.org/copyleft/gpl.html GNU GPL v3 or later
 */

defined('MOODLE_INTERNAL') || die();

if ($ADMIN->fulltree) {
    $settings->add(new \qbank_itemwise\local\address_setting(
        'qbank_itemwise/url',
        new lang_string('url', 'qbank_itemwise'),
        new lang_string('url_desc', 'qbank_itemwise'),
        '',
        PARAM_URL,
    ));
    $settings->add(new admin_setting_configpasswordunmask(
        'qbank_itemwise/token',
        new lang_string('token', 'qbank_itemwise'),
        new lang_string('token_desc', 'qbank_itemwise'),
        '',
    ));
}
