; JUnit, kotlin.test and Kotest. README.md says what each capture means.

[(line_comment) (block_comment)] @comment
[(class_declaration name: (_) @name) (object_declaration name: (_) @name)] @suite
(delegation_specifier (constructor_invocation (user_type (identifier) @base .)))
(function_declaration name: (_) @name (function_body) @body) @function

((function_declaration (modifiers (annotation) @_mark) name: (_) @name (function_body) @body) @test
  (#match? @_mark "^@([\\w.]+\\.)?(Test|ParameterizedTest|RepeatedTest|TestTemplate)\\b"))
((annotation (constructor_invocation (user_type) @_mark (value_arguments (_ (string_literal) @description)))) (#eq? @_mark "DisplayName"))
((annotation (constructor_invocation (user_type) @_mark (value_arguments (value_argument [(string_literal) @row (collection_literal (_) @row)]))))
  (#match? @_mark "(Csv|Value)Source$"))

; Kotest: "title" { … }, test("title") { … } and the containers around them.
(call_expression . (string_literal) @name . (annotated_lambda) @body) @test
((call_expression . (call_expression . (identifier) @_word . (value_arguments . (_ (string_literal) @name))) . (annotated_lambda) @body) @test
  (#match? @_word "^[xf]?(test|it|should|[tT]hen|expect|scenario)$"))
((call_expression . (call_expression . (navigation_expression . [(string_literal) @name (call_expression (value_arguments . (_ (string_literal) @name)))] . (identifier) @_word .)) . (annotated_lambda) @body) @test
  (#eq? @_word "config") (#not-match? @test "^(context|describe|given|feature)"))
((call_expression . (call_expression . (identifier) @_word . (value_arguments . (_ (string_literal) @name))) . (annotated_lambda)) @suite
  (#match? @_word "^`?[xf]?(describe|context|feature|[gG]iven|[wW]hen|[aA]nd)`?$"))
[(binary_expression left: (string_literal) @name right: (lambda_literal)) (infix_expression . (string_literal) @name (lambda_literal) .)] @suite

((function_declaration (modifiers (annotation) @_mark)) @setup (#match? @_mark "^@Before(Each|Test)?$"))
((call_expression . (identifier) @_name . (annotated_lambda)) @setup (#match? @_name "^before(Each|Test|Any)$"))
((function_declaration (modifiers (annotation) @_mark)) @teardown (#match? @_mark "^@After(Each|Test)?$"))
((call_expression . (identifier) @_name . (annotated_lambda)) @teardown (#match? @_name "^after(Each|Test|Any)$"))

((annotation) @skip (#match? @skip "^@([\\w.]+\\.)?(Disabled|Ignored?)\\b"))
((call_expression . (_) @skip . (annotated_lambda))
  (#match? @skip "^(\\w+\\()?\"!|\\.config\\(.*enabled *= *false|^x(?i:test|it|should|then|expect|scenario|describe|context|feature|given|when)\\("))
((call_expression . (_) @focus . (annotated_lambda))
  (#match? @focus "^(\\w+\\()?\"f:|^f(test|it|should|then|expect|scenario|describe|context|feature|given|when)\\(\""))

((function_declaration (modifiers (member_modifier) @_mark)) @override (#eq? @_mark "override"))
(call_expression . [(identifier) @name (navigation_expression . (_) @owner (identifier) @name .)]) @call
(infix_expression . (_) @owner . (identifier) @name . (_) .) @call
; The grammar may read `name<Type>(value)` and `name<Type> { … }` as two comparisons.
(binary_expression
  left: (binary_expression left: [(identifier) @name (navigation_expression . (_) @owner (identifier) @name .)] operator: "<")
  operator: ">") @call
(value_argument (_) @argument .)
(callable_reference (identifier) @argument .)
[(navigation_expression) (index_expression) (as_expression) (binary_expression) (parameter) (property_delegate) (throw_expression)] @runs
(binary_expression operator: ["/" "%"]) @runs
((class_declaration (modifiers (annotation) @_mark)) @runs (#match? @_mark "\\wTest\\b|ExtendWith|RunWith|Context|Spring"))

((throw_expression) @check (#match? @check "Assertion|Fail"))
(if_expression [(throw_expression) @check (block (throw_expression) @check)])
[(try_expression (block (throw_expression) @check)) (for_statement (block (throw_expression) @check))]
((call_expression . (identifier) @_name) @check (#match? @_name "^(error|TODO|coVerify\\w*|confirmVerified|checkAll|forAll|checkNotNull|requireNotNull)$"))
((annotation) @check @refusal (#match? @check "^@Test\\s*\\(.*expected"))
((call_expression . (navigation_expression (identifier) @_name .)) @check (#match? @_name "^(until(Asserted)?|andExpect\\w*|await(Item|Complete|Error))$"))

((identifier) @refusal (#match? @refusal "^(assertThrows|assertFail\\w+|shouldThrow\\w*|shouldFail\\w*|assertThat\\w*(Thrown|Exception)\\w*|expect(Exception\\w*|Throws|NoEvents)|exception)$"))
(try_expression (block (call_expression . (identifier) @refusal)) (#eq? @refusal "fail"))
((call_expression) @sleep (#match? @sleep "^(Thread|TimeUnit\\.\\w+)\\.sleep\\("))
((call_expression) @random (#match? @random "^(Math\\.random\\(|Random\\.next|Random\\(\\))"))
((call_expression) @clock (#match? @clock "^([\\w.]+\\.(now|currentTimeMillis|nanoTime)|Date)\\(\\)$"))

(source_file (property_declaration (variable_declaration (identifier) @shared)))
(companion_object (class_body (property_declaration (variable_declaration (identifier) @shared))))
(constructor_invocation (value_arguments (_ (lambda_literal (property_declaration (variable_declaration (identifier) @shared))))))
(assignment left: (identifier) @change)
(unary_expression argument: (identifier) @change operator: ["++" "--"])
((call_expression . (navigation_expression . (identifier) @change (identifier) @_name .)) (#match? @_name "^(add|addAll|put|remove|clear)$"))
(property_declaration (variable_declaration (identifier) @local))
