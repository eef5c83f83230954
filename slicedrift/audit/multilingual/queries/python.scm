; pytest and unittest. README.md says what each capture means.

(comment) @comment
(decorated_definition) @decorated
(class_definition name: (_) @name) @suite
(class_definition superclasses: (argument_list [(identifier) (attribute)] @base))
(function_definition name: (_) @name body: (_) @body) @function

((function_definition name: (_) @name body: (_) @body) @test (#match? @name "^test"))
(decorated_definition (decorator) @_mark definition: (function_definition) @no_test (#match? @_mark "^@[\\w.]*(fixture|property)\\b"))
(class_definition name: (_) @_name !superclasses body: (_) @no_test (#not-match? @_name "[tT]est|Mixin"))
(class_definition superclasses: (_) @_bases body: (_) @no_test (#match? @_bases "Protocol"))
(function_definition body: (block . (expression_statement (string) @description)))
((decorator (call function: (_) @_mark arguments: (argument_list (_) . [(list (_) @row) (tuple (_) @row)])))
  (#match? @_mark "parametrize$"))
((for_statement right: [(list (_) @row) (tuple (_) @row)] body: (_) @_loop) (#match? @_loop "\\bsubTest\\("))

((function_definition name: (_) @_name) @setup (#match? @_name "^((async)?[sS]etUp|setup(_method|_function)?)$"))
(decorated_definition (decorator) @_mark definition: (_) @setup (#match? @_mark "autouse"))
((function_definition name: (_) @_name) @teardown (#match? @_name "^((async)?[tT]earDown|teardown(_method|_function)?)$"))
(function_definition body: (block (expression_statement (yield)) (assert_statement))) @teardown

((decorator) @skip (#match? @skip "^@[\\w.]*\\b(skip|xfail|expectedFailure|abstractmethod)\\b"))
((assignment left: (identifier) @_name right: (_) @skip) (#eq? @_name "pytestmark") (#match? @skip "mark\\.(skip|xfail)\\b"))
(function_definition body: (block [(expression_statement) (raise_statement)] @skip)
  (#match? @skip "^(pytest\\.(skip|xfail)|self\\.skipTest|raise [\\w.]*SkipTest)\\b"))
((decorator) @focus (#match? @focus "^@(pytest\\.)?mark\\.(only|focus)\\b"))

(call function: [(identifier) @name (attribute object: (_) @owner attribute: (_) @name)]) @call
(argument_list [(keyword_argument value: (_) @argument) (_) @argument])
((argument_list (attribute object: (identifier) @_owner attribute: (_) @argument)) (#eq? @_owner "self"))
((import_from_statement module_name: (_) @_module name: (dotted_name) @borrowed)
  (#match? @_module "test|helper") (#not-match? @_module "^(unittest|_?pytest)\\b"))
[(attribute) (subscript) (with_statement) (await) (import_statement) (import_from_statement) (for_statement) (raise_statement) (yield)] @runs
(expression_statement [(identifier) (binary_operator) (comparison_operator)] @runs)
(binary_operator operator: ["/" "//" "%"]) @runs
(block (class_definition superclasses: (_) @runs))
((parameters (_) @runs) (#not-eq? @runs "self"))

(assert_statement) @check
((function_definition body: (block . (expression_statement (string) @check))) (#match? @check "(?m)^\\s*(>>> |In \\[\\d+\\]: )"))
((assert_statement . (_) @_claim) @constant (#match? @_claim "^(True|not False|[1-9]\\d*|(\\d+|True) *== *\\2)$"))
; `assert (claim, "message")` asserts a tuple, which is always true.
(assert_statement . [(tuple (_) ",") (string (string_content))]) @constant
((raise_statement) @check (#match? @check "Assertion|[fF]ail"))
([(if_statement consequence: (block (raise_statement) @check)) (else_clause (block (raise_statement) @check))
  (try_statement body: (_ (expression_statement) (raise_statement) @check)) (for_statement body: (_ (raise_statement) @check))]
  (#not-match? @check "Skip"))
((call function: (_) @_name) @check (#match? @_name "\\b(raises|warns|deprecated_call|RaisesGroup|fnmatch_lines|re_match_lines)$"))
((call function: (_) @_name) @check (#match? @_name "^benchmark(\\.pedantic)?$"))
((call arguments: (argument_list (string) @_action)) @check (#match? @_action "^.error.$") (#match? @check "^warnings\\."))
((decorator) @check (#match? @check "^@[\\w.]*(raises|image_comparison|mpl_image_compare|check_\\w+|assert\\w+)\\b"))

((call function: (_) @refusal) (#match? @refusal "\\b(raises|assertRaises\\w*|RaisesGroup)$"))
((call function: (_) @_name) @sleep (#match? @_name "^((time|asyncio|anyio|trio)\\.)?sleep$") (#not-match? @sleep "\\(0\\)$"))
((call function: (_) @random) (#match? @random "^((np|numpy)\\.)?random\\.|^(randint|randrange)$"))
((call function: (_) @clock) (#match? @clock "^time\\.time$|\\bdate(time)?\\.(now|utcnow|today)$"))

(module (expression_statement (assignment left: (identifier) @shared)))
((class_definition name: (_) @_name body: (block (expression_statement (assignment left: (identifier) @shared)))) (#match? @_name "^Test|Test(s|Case)?$"))
(global_statement (identifier) @change)
(assignment left: (subscript value: (identifier) @change))
((call function: (attribute object: [(identifier) @change (attribute attribute: (_) @change)]) @_method)
  (#match? @_method "^(self\\.)?\\w+\\.(append|extend|insert|add|update|pop|remove|clear)$"))
(assignment left: (attribute attribute: (_) @change @local))
((function_definition body: (block (expression_statement (assignment left: (identifier) @local)))) @_function
  (#not-match? @_function "\\bglobal "))
(parameters (identifier) @local)
