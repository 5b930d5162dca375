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

use core_question\local\bank\column_base;

/**
 * The Difficulty column. It reads the cache alone, and never calls Itemwise.
 *
 * @package    qbank_itemwise
 * @copyright  2027 The Itemwise authors
 * @license    http://www.gnu.org/copyleft/gpl.html GNU GPL v3 or later
 */
class difficulty_column extends column_base {
    #[\Override]
    public function get_name(): string {
        return 'itemwisedifficulty';
    }

    #[\Override]
    public function get_title(): string {
        return get_string('difficulty', 'qbank_itemwise');
    }

    #[\Override]
    public function help_icon(): ?\help_icon {
        return new \help_icon('difficulty', 'qbank_itemwise');
    }

    #[\Override]
    public function get_default_width(): int {
        return 190;
    }

    #[\Override]
    public function get_extra_joins(): array {
        $courseid = (int) $this->qbank->get_courseid();
        return ['iwd' => "LEFT JOIN {qbank_itemwise_difficulty} iwd ON iwd.entryid = qbe.id AND iwd.courseid = $courseid"];
    }

    #[\Override]
    public function get_required_fields(): array {
        return ['iwd.entryid AS itemwiseentryid', 'iwd.details AS itemwisedetails'];
    }

    #[\Override]
    public function is_sortable(): string {
        return 'iwd.errorrate';
    }

    #[\Override]
    public function sort_expression($reverse, $subsort): string {
        // Questions with no difficulty come last either way, in every database.
        return 'CASE WHEN iwd.id IS NULL THEN 1 ELSE 0 END, ' . parent::sort_expression($reverse, $subsort);
    }

    #[\Override]
    protected function display_content($question, $rowclasses): void {
        global $OUTPUT;
        if (empty($question->itemwisedetails)) {
            if ($question->qtype !== 'description') {
                echo \html_writer::span(get_string('notyet', 'qbank_itemwise'), 'small text-muted');
            }
            return;
        }
        $details = json_decode($question->itemwisedetails);
        $difficulty = $details->difficulty;
        $url = new \moodle_url('/question/bank/itemwise/open.php', [
            'courseid' => $this->qbank->get_courseid(),
            'entryid' => $question->itemwiseentryid,
        ]);
        echo $OUTPUT->render_from_template('qbank_itemwise/difficulty', [
            'url' => $url->out(false),
            'level' => $difficulty->level,
            'name' => get_string('level' . $difficulty->level, 'qbank_itemwise'),
            'interval' => get_string('interval', 'qbank_itemwise', [
                'logit' => format_float($difficulty->logit),
                'low' => format_float($difficulty->low),
                'high' => format_float($difficulty->high),
            ]),
            'basis' => get_string('basis_' . strtolower($difficulty->basis), 'qbank_itemwise', $details->responseCount),
            'flags' => array_map(self::flag(...), $details->flags),
        ]);
    }

    /**
     * A flag for the template. A newer Itemwise may have flags that this version has no name for.
     *
     * @param \stdClass $flag
     * @return array
     */
    private static function flag(\stdClass $flag): array {
        $key = 'flag_' . strtolower($flag->code);
        $known = get_string_manager()->string_exists($key, 'qbank_itemwise');
        return ['name' => get_string($known ? $key : 'flag_other', 'qbank_itemwise'), 'reason' => $flag->message];
    }
}
