; xUnit, NUnit and MSTest. README.md says what each capture means.

(comment) @comment
(class_declaration name: (_) @name) @suite
((base_list . [(identifier) @base (generic_name (identifier) @base) (primary_constructor_base_type (identifier) @base)])
  (#not-match? @base "^I[A-Z]"))
[(method_declaration name: (_) @name body: (_) @body) (constructor_declaration name: (_) @name body: (_) @body)] @function

((method_declaration (attribute_list (attribute name: (_) @_mark)) name: (_) @name body: (_) @body) @test
  (#match? @_mark "(Fact|Theory|(^|\\.)(Test|TestCase|TestCaseSource|(Data)?TestMethod))(Attribute)?$"))
((attribute_argument name: (_) @_key (string_literal) @description) (#match? @_key "^(DisplayName|Description|TestName)$"))
((attribute name: (_) @_mark (attribute_argument_list) @row) (#match? @_mark "^(InlineData|TestCase|DataRow|Arguments)$"))

(constructor_declaration) @setup
((method_declaration (attribute_list (attribute name: (_) @_mark))) @setup (#match? @_mark "^(SetUp|TestInitialize)$"))
((method_declaration (attribute_list (attribute name: (_) @_mark))) @teardown (#match? @_mark "^(TearDown|TestCleanup)$"))
((method_declaration name: (_) @_name) @teardown (#match? @_name "^Dispose(Async)?$"))

((attribute) @skip (#match? @skip "^(Ignore|Explicit)\\b|^\\w*(Fact|Theory)\\s*\\(.*\\bSkip\\s*="))

((method_declaration (modifier) @_mark) @override (#eq? @_mark "override"))
(invocation_expression function: [
  (identifier) @name
  (generic_name (identifier) @name)
  (member_binding_expression name: [(identifier) @name (generic_name (identifier) @name)])
  (member_access_expression expression: _ @owner name: [(identifier) @name (generic_name (identifier) @name)])]) @call
(object_creation_expression type: (_) @name) @call
(argument (_) @argument .)
[(member_access_expression) (element_access_expression) (cast_expression) (await_expression) (implicit_object_creation_expression) (parameter) (throw_statement)] @runs
(binary_expression operator: ["/" "%"]) @runs

((throw_statement) @check (#match? @check "Assert|Fail|Xunit"))
(if_statement [(throw_statement) @check (block (throw_statement) @check)])
[(try_statement body: (_ (throw_statement) @check)) (foreach_statement body: (_ (throw_statement) @check))]
((attribute name: (_) @_mark) @check @refusal (#match? @_mark "^ExpectedException"))
((attribute_argument name: (_) @_key) @check (#eq? @_key "ExpectedResult"))
; NUnit compares what a test returns with the result that its case names.
((method_declaration returns: (_) @check) @_method (#not-match? @check "^(void|[\\w.]*Task)$") (#match? @_method "^\\[TestCaseSource"))
((invocation_expression function: (member_access_expression name: (_) @_name)) @check (#match? @_name "^(Received\\w*|DidNotReceive\\w*|Must(Not)?HaveHappened\\w*)$"))
((invocation_expression function: (_) @_name) @constant (#match? @_name "^Assert\\.Pass$"))

((invocation_expression function: (_) @refusal) (#match? @refusal "(\\.|Should)Throw\\w*(<[^()]*>)?$|\\bAssert\\.Catch"))
((invocation_expression function: (_) @sleep) (#match? @sleep "\\b(Thread\\.Sleep|Task\\.Delay)$"))
((object_creation_expression) @random (#match? @random "^new [\\w.]*Random\\(\\)"))
((member_access_expression) @random (#eq? @random "Random.Shared"))
((member_access_expression) @clock (#match? @clock "^DateTime(Offset)?\\.(Now|UtcNow|Today)$"))

((field_declaration (modifier) @_mark (variable_declaration (variable_declarator name: (_) @shared))) (#eq? @_mark "static"))
(assignment_expression left: (identifier) @change)
(postfix_unary_expression (identifier) @change ["++" "--"])
((invocation_expression function: (member_access_expression expression: (identifier) @change name: (_) @_name))
  (#match? @_name "^(Add|AddRange|Remove|Clear)$"))
(variable_declarator name: (_) @local)
