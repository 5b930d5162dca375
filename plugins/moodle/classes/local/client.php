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
 * Calls the API of Itemwise.
 *
 * @package    qbank_itemwise
 * @copyright  2027 The Itemwise authors
 * @license    http://www.gnu.org/copyleft/gpl.html GNU GPL v3 or later
 */
class client {
    /** @var int How many bytes it has uploaded. */
    public int $uploaded = 0;

    /**
     * Whether the plugin is on, and has an address and a token.
     *
     * @return bool
     */
    public static function is_configured(): bool {
        return self::address() !== '' && get_config('qbank_itemwise', 'token') &&
            \core\plugininfo\qbank::is_plugin_enabled('qbank_itemwise');
    }

    /**
     * The address of Itemwise, with no slash at its end.
     *
     * @return string
     */
    public static function address(): string {
        return rtrim((string) get_config('qbank_itemwise', 'url'), '/');
    }

    /**
     * Whether the token and students' work can go to an address without crossing a network unencrypted.
     *
     * @param string $url
     * @return bool
     */
    public static function is_private(string $url): bool {
        if (preg_match('~^http://(localhost|\[::1\]|127\.[.\d]+)(:\d+)?(/|$)~i', $url, $match)) {
            return !str_starts_with($match[1], '127') || ip2long($match[1]) !== false;
        }
        return stripos($url, 'https://') === 0;
    }

    /**
     * Runs a query that has one root field.
     *
     * @param string $query
     * @param array $variables
     * @return mixed That field's value.
     */
    public function query(string $query, array $variables): mixed {
        $body = json_encode(['query' => $query, 'variables' => $variables], JSON_INVALID_UTF8_SUBSTITUTE);
        return current((array) $this->post('/graphql', 'application/json', $body)->data);
    }

    /**
     * Runs a mutation.
     *
     * @param string $name
     * @param string $type The type of its input.
     * @param array $input
     * @param string $fields What to select of its payload.
     * @return \stdClass The payload.
     */
    public function mutate(string $name, string $type, array $input, string $fields = ''): \stdClass {
        $mutation = "mutation (\$input: $type!) { $name(input: \$input) { $fields userErrors { code message } } }";
        $payload = $this->query($mutation, ['input' => $input]);
        if ($payload->userErrors) {
            throw new refusal($payload->userErrors[0]->code, $payload->userErrors[0]->message);
        }
        return $payload;
    }

    /**
     * Uploads a package, and has it imported.
     *
     * @param string $remoteid The course's id in Itemwise.
     * @param string $name What the list of imports calls it.
     * @param package $package
     */
    public function import(string $remoteid, string $name, package $package): void {
        $bytes = $package->zip();
        $query = http_build_query(['courseId' => $remoteid, 'name' => \core_text::substr($name, 0, 100)], '', '&');
        $upload = $this->post("/files?$query", 'application/octet-stream', $bytes);
        $this->uploaded += strlen($bytes);
        $this->mutate('connectorImport', 'ConnectorImportInput', ['uploadId' => $upload->id]);
    }

    /**
     * Posts to Itemwise. It follows no redirect, so the token goes nowhere else.
     *
     * @param string $path
     * @param string $mediatype
     * @param string $body
     * @return \stdClass
     */
    private function post(string $path, string $mediatype, string $body): \stdClass {
        global $CFG;
        if (!self::is_private(self::address())) {
            throw new \moodle_exception('error_nothttps', 'qbank_itemwise');
        }
        require_once($CFG->libdir . '/filelib.php');
        $curl = new \curl();
        $token = trim(get_config('qbank_itemwise', 'token'));
        $curl->setHeader(["Content-Type: $mediatype", "Authorization: Bearer $token", 'Expect:']);
        $reply = json_decode($curl->post(self::address() . $path, $body, [
            'CURLOPT_FOLLOWLOCATION' => 0,
            'CURLOPT_SSL_VERIFYPEER' => 1,
            'CURLOPT_CONNECTTIMEOUT' => 10,
            'CURLOPT_TIMEOUT' => 300,
        ]));
        if (isset($reply->errors[0]->message)) {
            throw new refusal($reply->errors[0]->extensions->code ?? '', $reply->errors[0]->message);
        }
        if (!isset($reply->data) && !isset($reply->id)) {
            $cause = $curl->error ?: 'HTTP ' . ($curl->get_info()['http_code'] ?? 0);
            throw new \moodle_exception('error_unreachable', 'qbank_itemwise', '', $cause);
        }
        return $reply;
    }
}
