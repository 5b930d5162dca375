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
 * Puts question bank entries in a package, with all their versions and images.
 *
 * @package    qbank_itemwise
 * @copyright  2027 The Itemwise authors
 * @license    http://www.gnu.org/copyleft/gpl.html GNU GPL v3 or later
 */
class question_export {
    /** @var array By a backup's path: the table behind it, the column that names the question, and the fields to send. */
    private const PARTS = [
        'answers/answer' => [
            'question_answers',
            'question',
            'answer AS answertext, answerformat, fraction, feedback, feedbackformat',
        ],
        'multichoice' => ['qtype_multichoice_options', 'questionid', 'single'],
        'truefalse' => ['question_truefalse', 'question', 'trueanswer'],
        'shortanswer' => ['qtype_shortanswer_options', 'questionid', 'usecase'],
        'numerical_records/numerical_record' => ['question_numerical', 'question', 'answer, tolerance'],
        'essay' => ['qtype_essay_options', 'questionid', 'graderinfo, graderinfoformat'],
        'matches/match' => ['qtype_match_subquestions', 'questionid', 'questiontext, questiontextformat, answertext'],
        'multianswer' => ['question_multianswer', 'question', 'sequence'],
    ];

    /** @var array By a backup's path: the file areas whose item id is that of its row. */
    private const AREAS = [
        'question' => ['question/questiontext', 'question/generalfeedback'],
        'answers/answer' => ['question/answer', 'question/answerfeedback'],
        'matches/match' => ['qtype_match/subquestion'],
    ];

    /**
     * Adds entries to a package.
     *
     * @param package $package
     * @param int[] $entryids
     */
    public static function add(package $package, array $entryids): void {
        global $DB;
        $select = "SELECT q.id, q.parent, q.qtype, q.name, q.questiontext, q.questiontextformat, q.generalfeedback,
                          q.generalfeedbackformat, q.defaultmark, v.version, v.status, e.id AS entryid, e.idnumber,
                          e.questioncategoryid
                     FROM {question} q
                     JOIN {question_versions} v ON v.questionid = q.id
                     JOIN {question_bank_entries} e ON e.id = v.questionbankentryid";
        $questions = package::rows("$select WHERE q.parent = 0 AND e.id :ids ORDER BY e.id", $entryids);
        $ids = array_column($questions, 'id');
        // The gaps of a cloze question are questions of their own.
        $gaps = package::rows("$select WHERE q.parent :ids", $ids);

        $parts = [];
        $items = ['question' => $ids];
        foreach (self::PARTS as $path => [$table, $column, $fields]) {
            // A site may have uninstalled a question type.
            $rows = isset($DB->get_tables()[$table])
                ? package::rows("SELECT id, $column AS questionid, $fields FROM {{$table}} WHERE $column :ids ORDER BY id", $ids)
                : [];
            $items[$path] = array_column($rows, 'id');
            [$outer, $inner] = explode('/', "$path/");
            foreach (package::group($rows, 'questionid') as $id => $own) {
                $parts[$id][$outer] = $inner ? [$inner => $own] : $own;
            }
        }
        $tags = package::group(package::rows(
            "SELECT t.id, t.rawname, i.itemid
               FROM {tag_instance} i
               JOIN {tag} t ON t.id = i.tagid
              WHERE i.component = 'core_question' AND i.itemtype = 'question' AND i.itemid :ids
           ORDER BY i.ordering, i.id",
            $ids,
        ), 'itemid');

        $entries = [];
        foreach (package::group([...$questions, ...$gaps], 'entryid') as $id => $versions) {
            $entries[] = [
                'id' => $id,
                'questioncategoryid' => $versions[0]->questioncategoryid,
                'idnumber' => $versions[0]->idnumber,
                'question_version' => ['question_versions' => array_map(fn($question) => [
                    'version' => $question->version,
                    'status' => $question->status,
                    'questions' => ['question' => (array) $question + [
                        "plugin_qtype_{$question->qtype}_question" => $parts[$question->id] ?? null,
                        'tags' => ['tag' => $tags[$question->id] ?? null],
                    ]],
                ], $versions)],
            ];
        }
        $package->add_document('questions.xml', 'question_categories', [
            'question_category' => self::categories(array_column($questions, 'questioncategoryid')),
            'question_bank_entry' => $entries,
        ]);
        self::add_images($package, $items);
    }

    /**
     * Some categories, and those around them.
     *
     * @param int[] $ids
     * @return \stdClass[]
     */
    private static function categories(array $ids): array {
        $found = [];
        while ($ids = array_diff(array_unique($ids), array_keys($found))) {
            $rows = package::rows('SELECT id, name, parent FROM {question_categories} WHERE id :ids', $ids);
            $found += array_column($rows, null, 'id');
            $ids = array_column($rows, 'parent');
        }
        return array_values($found);
    }

    /**
     * Adds the images of questions and their parts. Recordings are not sent, since Itemwise shows none.
     *
     * @param package $package
     * @param int[][] $items Row ids, by a backup's path.
     */
    private static function add_images(package $package, array $items): void {
        global $DB;
        $index = [];
        foreach (self::AREAS as $path => $areas) {
            foreach ($areas as $area) {
                $records = package::rows(
                    "SELECT id, contenthash, component, filearea, itemid, filepath, filename
                       FROM {files}
                      WHERE component = :component AND filearea = :filearea AND itemid :ids AND " .
                            $DB->sql_like('mimetype', ':image'),
                    $items[$path],
                    array_combine(['component', 'filearea'], explode('/', $area)) + ['image' => 'image/%'],
                );
                foreach ($records as $record) {
                    $package->add_file(get_file_storage()->get_file_by_id($record->id));
                    $index[] = $record;
                }
            }
        }
        $package->add_document('files.xml', 'files', ['file' => $index]);
    }
}
