<?php
// Plays teachers and students in a disposable Moodle, through Moodle's own APIs.
// Usage: php driver.php <Moodle's folder> <function> <its arguments as a JSON array>

use mod_quiz\quiz_attempt;
use mod_quiz\quiz_settings;

define('CLI_SCRIPT', true);
require($argv[1] . '/config.php');
require_once($CFG->libdir . '/testing/generator/lib.php');
require_once($CFG->libdir . '/gradelib.php');
require_once($CFG->dirroot . '/backup/util/includes/backup_includes.php');
require_once($CFG->dirroot . '/backup/util/includes/restore_includes.php');
require_once($CFG->dirroot . '/mod/quiz/locallib.php');
require_once($CFG->dirroot . '/mod/lti/locallib.php');
require_once($CFG->dirroot . '/question/format.php');
require_once($CFG->dirroot . '/question/format/gift/format.php');

\core\cron::setup_user();
ob_start();
$result = call_user_func("do_$argv[2]", ...json_decode($argv[3], true));
ob_end_clean();
echo json_encode($result);

function generator(): testing_data_generator {
    static $generator;
    return $generator ??= new testing_data_generator();
}

function do_configure(string $url, string $token): void {
    global $DB;
    set_config('url', $url, 'qbank_itemwise');
    set_config('token', $token, 'qbank_itemwise');
    $DB->delete_records('qbank_itemwise_course');
}

function do_address(string $url): void {
    set_config('url', $url, 'qbank_itemwise');
}

/** Whether the settings page would take each address. Nothing is saved or requested. */
function do_accepts(string ...$urls): array {
    global $CFG;
    require_once($CFG->libdir . '/adminlib.php');
    $setting = admin_get_root()->locate('qbank_itemwise')->settings->qbank_itemwiseurl;
    return array_map(fn($url) => $setting->validate($url) === true, $urls);
}

function do_enrol(int $courseid, string $role, ?string $password = null): array {
    $name = $role . bin2hex(random_bytes(5));
    $fields = ['username' => $name, 'firstname' => 'Test', 'lastname' => $role, 'email' => "$name@example.invalid"];
    $user = generator()->create_user($fields + ($password ? ['password' => $password] : []));
    generator()->enrol_user($user->id, $courseid, $role);
    return ['id' => (int) $user->id, 'username' => $name, 'password' => $password];
}

function do_course(string $name): int {
    return generator()->create_course(['fullname' => $name, 'shortname' => uniqid('itemwise')])->id;
}

function do_restore(int $courseid, string $file): int {
    global $DB, $USER;
    $folder = uniqid('itemwise');
    get_file_packer('application/vnd.moodle.backup')->extract_to_pathname($file, make_backup_temp_directory($folder));
    $restore = new restore_controller(
        $folder, $courseid, backup::INTERACTIVE_NO, backup::MODE_GENERAL, $USER->id, backup::TARGET_EXISTING_ADDING);
    $restore->execute_precheck();
    $restore->execute_plan();
    $quizid = $DB->get_field('quiz', 'id', ['course' => $courseid], MUST_EXIST);
    foreach ($DB->get_fieldset('quiz_attempts', 'userid', ['quiz' => $quizid, 'preview' => 0]) as $userid) {
        generator()->enrol_user($userid, $courseid, 'student');
    }
    return $quizid;
}

function do_backup(int $quizid): string {
    global $USER;
    $cm = get_coursemodule_from_instance('quiz', $quizid);
    $backup = new backup_controller(
        backup::TYPE_1ACTIVITY, $cm->id, backup::FORMAT_MOODLE, backup::INTERACTIVE_NO, backup::MODE_GENERAL, $USER->id);
    $backup->execute_plan();
    return base64_encode($backup->get_results()['backup_destination']->get_content());
}

function do_tool(int $courseid, string $url): array {
    $type = (object) ['state' => LTI_TOOL_STATE_CONFIGURED];
    $typeid = lti_add_type($type, (object) [
        'lti_typename' => 'Itemwise',
        'lti_toolurl' => "$url/lti/launch",
        'lti_ltiversion' => LTI_VERSION_1P3,
        'lti_clientid' => $clientid = random_string(15),
        'lti_keytype' => LTI_JWK_KEYSET,
        'lti_publickeyset' => "$url/lti/jwks",
        'lti_initiatelogin' => "$url/lti/login",
        'lti_redirectionuris' => "$url/lti/launch",
        'lti_sendname' => LTI_SETTING_ALWAYS,
        'lti_sendemailaddr' => LTI_SETTING_NEVER,
        'lti_acceptgrades' => LTI_SETTING_NEVER,
        'lti_coursevisible' => LTI_COURSEVISIBLE_ACTIVITYCHOOSER,
    ]);
    $activity = generator()->create_module('lti', [
        'course' => $courseid, 'typeid' => $typeid, 'name' => 'Itemwise', 'resourcekey' => '', 'password' => '']);
    return ['clientId' => $clientid, 'cmid' => $activity->cmid];
}

/** Adds questions to a category of the course's bank, or else to its default one. */
function do_questions(int $courseid, string $gift, ?int $categoryid = null): array {
    global $DB;
    $context = context_course::instance($courseid);
    file_put_contents($file = make_request_directory() . '/questions.txt', $gift);
    $format = new qformat_gift();
    $format->setCategory($categoryid
        ? $DB->get_record('question_categories', ['id' => $categoryid])
        : question_make_default_categories([$context]));
    $format->setContexts([$context]);
    $format->setCourse(get_course($courseid));
    $format->setFilename($file);
    $format->importprocess();
    return $format->questionids;
}

function do_question(int $quizid, string $type): array {
    $structure = quiz_settings::create($quizid)->get_structure();
    foreach ($structure->get_slots() as $slot) {
        if ($slot->qtype === $type) {
            return ['id' => (int) $slot->questionid, 'name' => $slot->name, 'slot' => (int) $slot->slot,
                'category' => (int) $slot->category, 'contextid' => (int) $slot->contextid];
        }
    }
}

/** Saves a new version, as the editing form does. */
function do_edit_true_false(int $id, array $changes): void {
    $question = question_bank::load_question_data($id);
    $text = fn($text) => ['text' => $text, 'format' => FORMAT_HTML];
    question_bank::get_qtype('truefalse')->save_question($question, (object) ($changes + [
        'category' => "$question->category,$question->contextid",
        'name' => $question->name,
        'questiontext' => $text($question->questiontext),
        'generalfeedback' => $text($question->generalfeedback),
        'defaultmark' => $question->defaultmark,
        'correctanswer' => (int) $question->options->answers[$question->options->trueanswer]->fraction,
        'feedbacktrue' => $text(''),
        'feedbackfalse' => $text(''),
        'showstandardinstruction' => 0,
        'penalty' => 1,
    ]));
}

/** A student takes the quiz: each essay gets `$essay`, and each other question is left or answered rightly at random. */
function do_take(int $quizid, int $userid, string $essay, float $ability = 0.5): int {
    $quiz = quiz_settings::create($quizid, $userid);
    $previous = quiz_get_user_attempts($quizid, $userid, 'all');
    $started = quiz_prepare_and_start_new_attempt($quiz, count($previous) + 1, end($previous) ?: null, false, [], [], $userid);
    $attempt = quiz_attempt::create($started->id);
    $answers = [];
    foreach ($attempt->get_slots() as $slot) {
        $answer = $attempt->get_question_attempt($slot);
        $type = $answer->get_question()->get_type_name();
        $right = mt_rand() / mt_getrandmax() < $ability + 0.25 - $slot / 60;
        $response = $type === 'essay' ? ['answer' => $essay, 'answerformat' => FORMAT_PLAIN] : $answer->get_correct_response();
        if ($type !== 'essay' && !$right) {
            $response = $type === 'multichoice' && isset($response['answer']) ? ['answer' => ($response['answer'] + 1) % 3] : null;
        }
        foreach ($response ? $response + [':sequencecheck' => $answer->get_sequence_check_count()] : [] as $name => $value) {
            $answers[$answer->get_field_prefix() . $name] = $value;
        }
    }
    $attempt->process_submitted_actions(time(), false, $answers);
    $attempt->process_finish(time(), false);
    return $started->id;
}

/** Made once, and put back as it was each time. */
function do_large_course(int $students, int $questions): array {
    global $DB;
    $name = "$students by $questions";
    $courseid = $DB->get_field('course', 'id', ['fullname' => $name]);
    if (!$courseid) {
        add_large_quiz($courseid = do_course('Unfinished'), $students, $questions);
        $DB->set_field('course', 'fullname', $name, ['id' => $courseid]);
    }
    $quiz = $DB->get_record('quiz', ['course' => $courseid]);
    foreach ($DB->get_records_select('quiz_attempts', 'quiz = ? AND attempt > 1', [$quiz->id]) as $attempt) {
        quiz_delete_attempt($attempt, $quiz);
    }
    $userid = $DB->get_field('quiz_attempts', 'MAX(userid)', ['quiz' => $quiz->id]);
    return ['courseId' => (int) $courseid, 'quizId' => (int) $quiz->id, 'userId' => (int) $userid];
}

function add_large_quiz(int $courseid, int $students, int $questions): void {
    $gift = array_map(fn($n) => "::Sum $n:: What is $n plus " . 7 * $n . "? {=" . 8 * $n . " ~" . 9 * $n . " ~" . 6 * $n . " ~0}",
        range(1, $questions));
    $quiz = generator()->create_module('quiz', ['course' => $courseid, 'name' => 'Sums', 'questionsperpage' => 0]);
    foreach (do_questions($courseid, implode("\n\n", $gift)) as $id) {
        quiz_add_quiz_question($id, $quiz);
    }
    quiz_settings::create($quiz->id)->get_grade_calculator()->recompute_quiz_sumgrades();
    $taken = array_map(fn($n) => do_take($quiz->id, do_enrol($courseid, 'student')['id'], '', 0.3 + $n / 20), range(0, 9));
    for ($student = count($taken); $student < $students; $student++) {
        copy_attempt($taken[$student % count($taken)]);
    }
}

/** For a new student, row for row. Moodle would take a second over each. */
function copy_attempt(int $attemptid): void {
    global $DB;
    $attempt = $DB->get_record('quiz_attempts', ['id' => $attemptid]);
    $name = 'student' . bin2hex(random_bytes(5));
    $attempt->userid = $DB->insert_record('user', ['username' => $name, 'lastname' => $name, 'email' => "$name@example.invalid"]);
    $from = $attempt->uniqueid;
    $to = $attempt->uniqueid = $DB->insert_record('question_usages', $DB->get_record('question_usages', ['id' => $from]));
    $DB->insert_record('quiz_attempts', $attempt);
    $copy = function (string $table, string $owner, string $newowner, string $joins) use ($DB): void {
        $columns = array_diff(array_keys($DB->get_columns($table)), ['id', $owner]);
        $DB->execute("INSERT INTO {{$table}} ($owner, " . implode(', ', $columns) . ")
            SELECT $newowner, it." . implode(', it.', $columns) . " FROM {{$table}} it $joins");
    };
    $answers = fn($id) => "JOIN {question_attempts} a ON a.id = $id AND a.questionusageid = $from
        JOIN {question_attempts} b ON b.slot = a.slot AND b.questionusageid = $to";
    $copy('question_attempts', 'questionusageid', $to, "WHERE it.questionusageid = $from");
    $copy('question_attempt_steps', 'questionattemptid', 'b.id', $answers('it.questionattemptid'));
    $copy('question_attempt_step_data', 'attemptstepid', 't.id',
        'JOIN {question_attempt_steps} s ON s.id = it.attemptstepid ' . $answers('s.questionattemptid') .
        ' JOIN {question_attempt_steps} t ON t.questionattemptid = b.id AND t.sequencenumber = s.sequencenumber');
}

function do_opt_in(int $courseid): void {
    \qbank_itemwise\local\courses::opt_in($courseid, get_admin()->id);
}

function do_mark(int $attemptid, int $slot, float $share): void {
    $attempt = quiz_attempt::create($attemptid);
    $answer = $attempt->get_question_attempt($slot);
    $answer->manual_grade('By hand', $share * $answer->get_max_mark(), FORMAT_HTML);
    $attempt->process_submitted_actions(time(), false, ['slots' => '']);
}

/** Marks by hand every answer of an attempt that awaits a mark, but for one slot's. */
function do_mark_others(int $attemptid, int $but): void {
    $attempt = quiz_attempt::create($attemptid);
    foreach ($attempt->get_slots() as $slot) {
        if ($slot != $but && $attempt->get_question_attempt($slot)->get_state() == question_state::$needsgrading) {
            do_mark($attemptid, $slot, 0);
        }
    }
}

function do_answer(int $attemptid, int $slot): array {
    global $DB;
    $attempt = quiz_attempt::create($attemptid);
    $answer = $attempt->get_question_attempt($slot);
    $grades = grade_get_grades($attempt->get_courseid(), 'mod', 'quiz', $attempt->get_quizid(), $attempt->get_userid());
    $grade = $grades->items[0]->grades[$attempt->get_userid()]->grade;
    $marks = array_map(fn($each) => $attempt->get_question_attempt($each)->get_mark(), $attempt->get_slots());
    return [
        'share' => $answer->get_fraction(),
        'comment' => $answer->get_manual_comment()[0],
        'steps' => $answer->get_num_steps(),
        'markedBy' => (int) $answer->get_last_step()->get_user_id(),
        'gradebook' => $grade === null ? null : (float) $grade,
        'total' => array_sum($marks) / $attempt->get_quiz()->sumgrades * $attempt->get_quiz()->grade,
        'events' => $DB->count_records('logstore_standard_log',
            ['courseid' => $attempt->get_courseid(), 'eventname' => '\mod_quiz\event\question_manually_graded']),
    ];
}

/** Allows or prevents a capability for editing teachers, in one course. */
function do_permit(int $courseid, string $capability, bool $allowed): void {
    global $DB;
    $roleid = $DB->get_field('role', 'id', ['shortname' => 'editingteacher'], MUST_EXIST);
    role_change_permission($roleid, context_course::instance($courseid), $capability, $allowed ? CAP_ALLOW : CAP_PREVENT);
}

function do_separate_groups(int $quizid, bool $separate): void {
    $cm = get_coursemodule_from_instance('quiz', $quizid);
    set_coursemodule_groupmode($cm->id, $separate ? SEPARATEGROUPS : NOGROUPS);
}

function do_group(int $courseid, int ...$userids): void {
    $group = generator()->create_group(['courseid' => $courseid, 'name' => uniqid('Group ')]);
    foreach ($userids as $userid) {
        groups_add_member($group, $userid);
    }
}

function do_unenrol(int $courseid, int $userid): void {
    role_unassign_all(['userid' => $userid, 'contextid' => context_course::instance($courseid)->id]);
}

function do_privacy(int $userid): array {
    $provider = \qbank_itemwise\privacy\provider::class;
    $items = $provider::get_metadata(new \core_privacy\local\metadata\collection('qbank_itemwise'))->get_collection();
    $keys = array_merge(...array_map(fn($item) => [$item->get_summary(), ...array_values($item->get_privacy_fields())], $items));
    $before = $provider::get_contexts_for_userid($userid)->get_contextids();
    $provider::delete_data_for_user(
        new \core_privacy\local\request\approved_contextlist(core_user::get_user($userid), 'qbank_itemwise', $before));
    return [
        'compliant' => (new \core_privacy\manager())->component_is_compliant('qbank_itemwise'),
        'unnamed' => array_filter($keys, fn($key) => !get_string_manager()->string_exists($key, 'qbank_itemwise')),
        'contexts' => [count($before), count($provider::get_contexts_for_userid($userid))],
    ];
}
