; The package `testing`, testify and Ginkgo. README.md says what each capture means.

(comment) @comment
[(function_declaration name: (_) @name body: (_) @body) (method_declaration name: (_) @name body: (_) @body)] @function
(short_var_declaration left: (expression_list . (identifier) @name .) right: (expression_list . (func_literal body: (_) @body) .)) @closure

((function_declaration name: (_) @name parameters: (_) @_given body: (_) @body) @test
  (#match? @name "^Test($|[^a-z])") (#match? @_given "^\\(\\w* ?\\*[\\w.]*T\\)$"))
((method_declaration receiver: (_) @_suite name: (_) @name body: (_) @body) @test (#match? @name "^Test") (#match? @_suite "[sS]uite"))
((call_expression function: (selector_expression field: (_) @_name) arguments: (argument_list . (_) @name . (func_literal body: (_) @body) .)) @subtest
  (#eq? @_name "Run"))
((call_expression function: (_) @_word arguments: (argument_list . (_) @name (func_literal body: (_) @body) .)) @test
  (#match? @_word "^(ginkgo\\.)?[FPX]?(It|Specify)$"))
((call_expression function: (_) @_word arguments: (argument_list . (_) @name)) @suite
  (#match? @_word "^(ginkgo\\.)?[FPX]?(Describe|Context|When)$"))
(composite_literal type: [(slice_type element: (struct_type)) (map_type value: (struct_type))] body: (literal_value [(literal_element) (keyed_element)] @row))
((short_var_declaration left: (_) @_table right: (expression_list (composite_literal
    type: [(slice_type element: (type_identifier)) (map_type value: (type_identifier))]
    body: (literal_value [(literal_element (literal_value)) (keyed_element)] @row))))
  (#match? @_table "(?i)(tests|cases|table|scenarios)$|^(tt|tcs)$"))

((method_declaration name: (_) @_name) @setup (#eq? @_name "SetupTest"))
((call_expression function: (_) @_name) @setup (#match? @_name "\\b(Just)?BeforeEach$"))
((method_declaration name: (_) @_name) @teardown (#eq? @_name "TearDownTest"))
((call_expression function: (_) @_name) @teardown (#match? @_name "\\bAfterEach$"))
; A test that puts a variable back shares nothing.
(defer_statement) @setup
((call_expression function: (_) @_name) @setup (#match? @_name "\\.Cleanup$"))

([(function_declaration body: (block (statement_list (expression_statement) @skip)))
  (method_declaration body: (block (statement_list (expression_statement) @skip)))
  (func_literal body: (block (statement_list (expression_statement) @skip)))]
  (#match? @skip "^([\\w.()]+\\.)?Skip(f|Now)?\\("))
((call_expression function: (_) @skip) (#match? @skip "^(ginkgo\\.)?[PX](It|Specify|Describe|Context|When)$"))
((call_expression function: (_) @focus) (#match? @focus "^(ginkgo\\.)?F(It|Specify|Describe|Context|When)$"))

(call_expression function: [(identifier) @name (selector_expression operand: (_) @owner field: (_) @name)]) @call
(type_conversion_expression type: (generic_type type: (_) @name)) @call
(argument_list (_) @argument)
(literal_element (identifier) @argument)
[(selector_expression) (index_expression) (type_assertion_expression) (unary_expression)] @runs
(binary_expression operator: ["/" "%"]) @runs
; Whoever is given the test's `t` can fail the test.
([(call_expression function: (_) @_name arguments: (argument_list (_) @_given)) (type_conversion_expression type: (_) @_name operand: (_) @_given)] @handover
  (#match? @_given "^(t|tb|(\\w+\\.|Ginkgo)T\\(\\)|\\w+\\.t)$") (#not-match? @_name "^(assert|require|is|qt)\\.New$|Logger$"))
((literal_element (identifier) @check) (#eq? @check "t"))
((call_expression function: (_) @_name arguments: (argument_list . (_) . [(identifier) (selector_expression) (call_expression)] .)) @check
  (#match? @_name "^(t|s|suite)\\.Run$"))
; The compiler checks `var _ Interface = value`.
((var_spec name: (_) @_name type: (_)) @check (#eq? @_name "_"))

((expression_statement (call_expression function: (_) @_name) @check)
  (#match? @_name "(^(t\\w?|b|f|st|s|suite|\\w+T)|\\.[tT]|\\bT\\(\\))\\.(Error|Fail|FailNow)f?$|\\.Fatal(f|ln)?$|^c\\.Errorf$|^panic$"))
((expression_statement (call_expression function: (selector_expression field: (_) @_name)) @check)
  (#match? @_name "^((Not|No)?(Equal\\w*|Nil|Err|Empty|Zero|Contains|Panics)|NoError|ErrorIs|ErrorContains|True|False|Len|ElementsMatch|Eventually)f?$"))
((call_expression function: (_) @_name) @check (#match? @_name "^Ω$|\\.EXPECT$"))

((call_expression function: (_) @refusal) (#match? @refusal "(^assert|^require|^s|^suite|Require\\(\\))\\.(Error(Is|As|Contains)?|EqualError|Panics\\w*)f?$|^(MatchError|errors\\.(Is|As))$"))
((if_statement condition: (_) @refusal) (#match? @refusal "^err == nil\\b"))
((call_expression function: (_) @sleep) (#eq? @sleep "time.Sleep"))
((call_expression function: (_) @random) (#match? @random "^rand\\.(Int|Uint|Float|Perm|Shuffle|N$)"))
((call_expression function: (_) @clock) (#eq? @clock "time.Now"))

(source_file (var_declaration [(var_spec name: (_) @shared) (var_spec_list (var_spec name: (_) @shared))]))
(assignment_statement left: (expression_list [(identifier) @change (index_expression operand: (identifier) @change)]))
[(inc_statement (identifier) @change) (dec_statement (identifier) @change)]
(short_var_declaration left: (expression_list (identifier) @local))
(var_spec name: (_) @local)
