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
 * A zip laid out as a Moodle backup, so that Itemwise reads it as it reads a backup. It holds only what Itemwise uses.
 *
 * @package    qbank_itemwise
 * @copyright  2027 The Itemwise authors
 * @license    http://www.gnu.org/copyleft/gpl.html GNU GPL v3 or later
 */
class package {
    /** @var array Contents, or stored files, by path. */
    private array $documents = [];

    /** @var array The entries for moodle_backup.xml. */
    private array $activities = [];

    /**
     * What a backup calls this site. It is part of the id by which Itemwise knows each question and quiz.
     *
     * @return string
     */
    public static function site_key(): string {
        return md5(get_site_identifier());
    }

    /**
     * Runs a query for any number of ids.
     *
     * @param string $sql In which ":ids" stands for "IN (...)".
     * @param int[] $ids
     * @param array $params
     * @return \stdClass[]
     */
    public static function rows(string $sql, array $ids, array $params = []): array {
        global $DB;
        $rows = [];
        foreach (array_chunk($ids, 1000) as $chunk) {
            [$in, $inparams] = $DB->get_in_or_equal($chunk, SQL_PARAMS_NAMED);
            $records = $DB->get_recordset_sql(str_replace(':ids', $in, $sql), $params + $inparams);
            foreach ($records as $record) {
                $rows[] = $record;
            }
            $records->close();
        }
        return $rows;
    }

    /**
     * Groups rows by one of their fields.
     *
     * @param \stdClass[] $rows
     * @param string $field
     * @return \stdClass[][]
     */
    public static function group(array $rows, string $field): array {
        $groups = [];
        foreach ($rows as $row) {
            $groups[$row->$field][] = $row;
        }
        return $groups;
    }

    /**
     * Adds an XML document.
     *
     * @param string $path
     * @param string $root
     * @param array $content Fields by name. An "id" becomes an attribute, and a list repeats its element.
     */
    public function add_document(string $path, string $root, array $content): void {
        $this->documents[$path] = '<?xml version="1.0" encoding="UTF-8"?>' . self::xml($root, $content);
    }

    /**
     * Adds a quiz's document.
     *
     * @param array $quiz
     */
    public function add_quiz(array $quiz): void {
        $directory = "activities/quiz_{$quiz['id']}";
        $this->activities[] = ['modulename' => 'quiz', 'directory' => $directory];
        $this->add_document("$directory/quiz.xml", 'activity', ['quiz' => $quiz]);
    }

    /**
     * Adds a file's content.
     *
     * @param \stored_file $file
     */
    public function add_file(\stored_file $file): void {
        $hash = $file->get_contenthash();
        $this->documents['files/' . substr($hash, 0, 2) . "/$hash"] = $file;
    }

    /**
     * The zip's bytes.
     *
     * @return string
     */
    public function zip(): string {
        $this->add_document('moodle_backup.xml', 'moodle_backup', ['information' => [
            'original_site_identifier_hash' => self::site_key(),
            'contents' => ['activities' => ['activity' => $this->activities]],
        ]]);
        $path = make_request_directory() . '/package.zip';
        $files = array_map(fn($document) => is_string($document) ? [$document] : $document, $this->documents);
        get_file_packer('application/zip')->archive_to_pathname($files, $path);
        $bytes = file_get_contents($path);
        unlink($path);
        return $bytes;
    }

    /**
     * One element, or for a list several.
     *
     * @param string $name
     * @param mixed $value
     * @return string
     */
    private static function xml(string $name, mixed $value): string {
        if ($value === null) {
            return '';
        }
        if (is_scalar($value)) {
            $text = htmlspecialchars((string) $value, ENT_XML1 | ENT_NOQUOTES | ENT_SUBSTITUTE);
            return "<$name>" . preg_replace('/[\x00-\x08\x0b\x0c\x0e-\x1f\x{fffe}\x{ffff}]/u', '', $text) . "</$name>";
        }
        $value = (array) $value;
        if (array_is_list($value)) {
            return implode('', array_map(fn($item) => self::xml($name, $item), $value));
        }
        $xml = isset($value['id']) ? "<$name id=\"" . (int) $value['id'] . '">' : "<$name>";
        unset($value['id']);
        foreach ($value as $field => $child) {
            $xml .= self::xml($field, $child);
        }
        return "$xml</$name>";
    }
}
