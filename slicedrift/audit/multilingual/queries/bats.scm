; BATS, bats-assert and bats-file. README.md says what each capture means.
; `@test "title" {` has been rewritten to `bats_test() { : "title";`.

(comment) @comment
(function_definition name: (_) @name body: (_) @body) @function

((function_definition name: (_) @_mark body: (compound_statement . (command argument: (_) @name)) @body) @test (#eq? @_mark "bats_test"))

((function_definition name: (_) @_name) @setup (#match? @_name "^setup(_file)?$"))
((function_definition name: (_) @_name) @teardown (#match? @_name "^teardown(_file)?$"))

((function_definition body: (compound_statement (command name: (_) @skip))) (#eq? @skip "skip"))
((comment) @focus (#match? @focus "^#\\s*bats\\s+test_tags=.*\\bbats:focus\\b"))
((comment) @_tags (function_definition name: (_) @focus) (#match? @_tags "^#\\s*bats\\s+file_tags=.*\\bbats:focus\\b") (#eq? @focus "bats_test"))

; `run` never fails by itself, unless it is told which status to expect.
((command name: (_) @name) @call (#not-match? @name "^(run|echo|printf|true|:)$"))
((command name: (_) @_name) @check (#eq? @_name "run") (#match? @check "^run( +--[a-z-]+)* +(!|-\\d+)\\s"))

; A condition checks something only where its failure ends the test.
([(compound_statement (test_command) @check) (do_group (test_command) @check) (subshell (test_command) @check)
  (if_statement "then" (test_command) @check) (elif_clause "then" (test_command) @check) (else_clause (test_command) @check)
  (case_item (test_command) @check) (list (test_command) @check .) (redirected_statement body: (test_command) @check)])
[(if_statement condition: (_) @condition) (while_statement condition: (_) @condition)]
((compound_statement) @check (#match? @check "^\\(\\("))
((test_command) @constant (#match? @constant "^\\[+ +(true|\\w+|(\"?\\w+\"?) +(-eq|==?) +\\2) +\\]+$"))
((command name: (_) @_name) @check (#match? @_name "^(test|[ef]?grep|diff|cmp|false|flunk|die|refute\\w*)$"))
((command) @check (#match? @check "^(return|exit) +[1-9]"))

; Any other command fails the test with its status. That is taken for the point where it comes last, or after `run`.
((function_definition name: (_) @_mark body: (compound_statement
    [(command) (pipeline) (list) (negated_command) (redirected_statement) (subshell) (for_statement)] @check . (comment)* . "}"))
  (#eq? @_mark "bats_test")
  (#not-match? @check "^(\\w+=(\"[^\"]*\"|\\S*) +)*(run|true|:|cd|rm|mkdir|touch|chmod|sleep|unstub|popd)(\\s|$)|^(echo|printf|cat)\\b[^|]*$|\\|\\| *(true|:)$"))
((compound_statement (command name: (_) @_run) (command name: (_) @_name argument: (_) @_result) @check)
  (#eq? @_run "run") (#match? @_result "\\$\\{?(output|status|lines|stderr)\\b") (#not-match? @_name "^(run|echo|printf)$"))

((command) @refusal (#match? @refusal "^run( +--[a-z-]+)* +(!|-[1-9])|^assert_failure"))
; The status is compared with 0 and must differ, or with another code and must match. It may stand on either side.
([(command) (test_command) (compound_statement)] @refusal
  (#not-match? @refusal "^(\\{|echo|printf)")
  (#match? @refusal "\\bstatus\\}?\"? *((-ne|-gt|!=|>) *\"?0|(-eq|-ge|[>=]?=) *\"?([1-9]|\\$\\{?(?!\\w*(OK|SUCCESS))[A-Z]))|(\\b0\"? +(-ne|-lt|!=)|\\b[1-9]\\d*\"? +(-eq|==?)) +\"?\\$\\{?status\\b|! +\"?\\$\\{?status\\}?\"? +(-eq|==?) +\"?0"))
((command) @refusal
  (#match? @refusal "^assert_(equal +(\"?\\$\\{?status\\}?\"? +\"?[1-9]|\"?[1-9]\\d*\"? +\"?\\$\\{?status\\b)|not_equal +\"?\\$\\{?status\\}?\"? +\"?0)"))
(function_definition body: (compound_statement (negated_command) @refusal . "}"))
; A helper that is handed to `run` cannot fail the test, so of its arguments only values count.
((command name: (_) @_name argument: (_) @argument) (#not-eq? @_name "run"))
((command argument: (_) @argument) (#not-match? @argument "^[A-Za-z_]"))
