; JUnit 3 to 5, and TestNG. README.md says what each capture means.

[(line_comment) (block_comment)] @comment
[(class_declaration name: (_) @name) (interface_declaration name: (_) @name)] @suite
(superclass [(type_identifier) @base (generic_type . (type_identifier) @base)])
[(method_declaration name: (_) @name body: (_) @body) (constructor_declaration name: (_) @name body: (_) @body)] @function

((method_declaration (modifiers (_ name: (_) @_mark)) name: (_) @name body: (_) @body) @test
  (#match? @_mark "(^|\\.)(Test|ParameterizedTest|RepeatedTest|TestTemplate|RetryingTest|Theory)$"))
(class_declaration superclass: (_) body: (class_body
  (method_declaration (modifiers) @_public name: (_) @name parameters: (_) @_none body: (_) @body) @test)
  (#eq? @_public "public") (#match? @name "^test") (#eq? @_none "()"))
((annotation name: (_) @_mark arguments: (_ (string_literal) @description)) (#eq? @_mark "DisplayName"))
((annotation name: (_) @_mark arguments: (_ [
    (element_value_array_initializer (_) @row)
    (element_value_pair value: (element_value_array_initializer (_) @row))]))
  (#match? @_mark "Source$"))

((method_declaration (modifiers (_ name: (_) @_mark))) @setup (#match? @_mark "(^|\\.)Before(Each|Method)?$"))
((method_declaration name: (_) @_name) @setup (#eq? @_name "setUp"))
((method_declaration (modifiers (_ name: (_) @_mark))) @teardown (#match? @_mark "(^|\\.)After(Each|Method)?$"))
((method_declaration name: (_) @_name) @teardown (#eq? @_name "tearDown"))

((modifiers (_) @skip) (#match? @skip "^@([\\w.]+\\.)?((Disabled|Ignore)\\b|Test\\s*\\(.*enabled\\s*=\\s*false)"))

((method_declaration (modifiers (marker_annotation) @_mark)) @override (#eq? @_mark "@Override"))
(method_invocation object: (_) @owner name: (_) @name) @call
(method_invocation !object name: (_) @name) @call
(object_creation_expression type: (_) @name) @call
(method_reference (_) @owner (identifier) @name) @call
(argument_list (_) @argument)
((import_declaration (scoped_identifier scope: (_) @_package name: (_) @borrowed))
  (#match? @_package "\\.test(ing|kit|lib)\\b|Test\\w*$"))
[(field_access) (array_access) (cast_expression) (formal_parameter) (throw_statement)] @runs
(binary_expression operator: ["/" "%"]) @runs
((class_declaration (modifiers (_ name: (_) @_mark))) @runs (#match? @_mark "\\wTest$|ExtendWith|RunWith|Context|Spring"))

(assert_statement) @check
((assert_statement . (true)) @constant)
((expression_statement (method_invocation name: (_) @_name arguments: (argument_list . (_) .)) @constant) (#eq? @_name "assertThat"))
((throw_statement) @check (#match? @check "Assertion|Fail"))
(if_statement [(throw_statement) @check (block (throw_statement) @check)])
[(try_statement body: (_ (throw_statement) @check)) (enhanced_for_statement body: (_ (throw_statement) @check))]
((element_value_pair key: (_) @_key) @check @refusal (#match? @_key "^expected(Exceptions)?$"))
((method_invocation name: (_) @_name) @check (#match? @_name "^(until(Asserted|True|False|Atomic)?|andExpect\\w*|test(Equals|All\\w+))$"))
((object_creation_expression type: (_) @_name) @check (#match? @_name "^(Expectations|\\w*Verifications\\w*)$"))

((method_invocation name: (_) @refusal) (#match? @refusal "^(assertThrows\\w*|assertThat\\w*(Thrown|Exception)\\w*|catchThrowable\\w*|(expect|verify)(Exception|Error)\\w*|exception\\w*|expectNoEvents|noEvents)$"))
(try_statement body: (block (expression_statement (method_invocation name: (_) @refusal))) (#eq? @refusal "fail"))
((method_invocation name: (_) @sleep) (#match? @sleep "^sleep(Uninterruptibly)?$"))
((method_invocation) @random (#match? @random "^(Math\\.random|ThreadLocalRandom\\.current|Random(String)?Utils\\.\\w+)\\("))
((object_creation_expression) @random (#match? @random "^new [\\w.]*Random\\(\\)"))
([(method_invocation) (object_creation_expression)] @clock (#match? @clock "^(\\w+\\.(now|currentTimeMillis|nanoTime)|new Date)\\(\\)$"))

((field_declaration (modifiers) @_marks declarator: (_ name: (_) @shared)) (#match? @_marks "\\bstatic\\b"))
(assignment_expression left: (identifier) @change)
(update_expression (identifier) @change)
((method_invocation object: (identifier) @change name: (_) @_name) (#match? @_name "^(add|addAll|put|remove|clear|set|incrementAndGet)$"))
(local_variable_declaration declarator: (_ name: (_) @local))
