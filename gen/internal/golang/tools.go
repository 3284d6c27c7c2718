package golang

import (
	"fmt"

	"github.com/dave/jennifer/jen"

	"github.com/toolprobe/toolprobe/gen/internal/naming"
	"github.com/toolprobe/toolprobe/gen/internal/prose"
	"github.com/toolprobe/toolprobe/gen/internal/typemodel"
)

const packageComment = `// Package %s holds the tools of a contract as Go types.
//
// Implement [Handler] and pass a model's calls to [Dispatch]; [Definitions] tells the
// model of the tools. A [Client] calls them elsewhere, and a [Mock] stands in for them.`

func contextParam(name string) jen.Code { return jen.Id(name).Qual("context", "Context") }

func (e *emitter) argsType(tool typemodel.Tool) *jen.Statement {
	if alias := e.names.tools[tool.Name].args; alias != nil {
		return jen.Id(alias.Name)
	}
	return e.typeName(tool.ArgsType)
}

func (e *emitter) resultType(tool typemodel.Tool) *jen.Statement {
	switch alias := e.names.tools[tool.Name].result; {
	case tool.ResultType.Type == nil:
		return jen.String()
	case alias != nil:
		return jen.Id(alias.Name)
	}
	return e.present(tool.ResultType)
}

func (e *emitter) signature(tool typemodel.Tool, ctx string) *jen.Statement {
	return jen.Id(e.names.tools[tool.Name].method.Name).
		Params(contextParam(ctx), jen.Id("args").Add(e.argsType(tool))).Params(e.resultType(tool), jen.Error())
}

func (e *emitter) toolDeprecation(tool typemodel.Tool) string {
	if tool.Deprecated == nil {
		return ""
	}
	successor := ""
	if named := e.names.tools[tool.Deprecated.ReplacedBy]; named != nil {
		successor = named.method.Name
	}
	return "Deprecated: " + prose.Removal(tool.Deprecated.Sunset, successor)
}

func (e *emitter) toolsFile() *jen.File {
	if e.hasOnlyTypes() {
		return nil
	}
	f := e.newFile()
	f.PackageComment(fmt.Sprintf(packageComment, e.packageName))
	var constants, methods, cases []jen.Code
	for _, tool := range e.model.Tools {
		named := e.names.tools[tool.Name]
		constants = append(constants, jen.Id(named.constant.Name).Op("=").Lit(tool.Name))
		summary := named.method.Name + " handles " + naming.Plain(tool.Name) + "."
		methodDoc := introduce(summary, tool.Description, e.toolDeprecation(tool))
		methods = append(methods, methodDoc.Add(e.signature(tool, "ctx")))
		handler := jen.Id("h").Dot(named.method.Name)
		serve := jen.Id("serveTool").Call(jen.Id("ctx"), e.specName(tool), jen.Id("args"), handler)
		cases = append(cases, jen.Case(jen.Id(named.constant.Name)).Block(jen.Return(serve)))
		if named.args != nil {
			doc := introduce(introduction(named.args.Name, originOf(tool, typemodel.Args)))
			f.Add(doc).Type().Id(named.args.Name).Op("=").Add(e.typeName(tool.ArgsType)).Line()
		}
		if named.result != nil {
			doc := introduce(introduction(named.result.Name, originOf(tool, typemodel.Result)))
			f.Add(doc).Type().Id(named.result.Name).Op("=").Add(e.present(tool.ResultType)).Line()
		}
	}
	f.Add(comment("The names of the tools.")).Const().Defs(constants...).Line()
	f.Add(comment("Handler implements the tools. A tool without an output schema returns text.\nTo tell the model why a call failed, return a *[ToolError].")).
		Type().Id("Handler").Interface(methods...).Line()
	f.Add(comment("Definitions returns the tools as a model is told of them.")).
		Func().Id("Definitions").Params().Index().Id("Definition").Block(jen.Return(jen.Id("definitionsOf").Call(jen.Id("allSpecs")))).Line()
	f.Add(comment("Dispatch validates a call, runs it and validates its result.\nThe Result is always fit for the model; the error is for your logs.")).
		Func().Id("Dispatch").Params(contextParam("ctx"), jen.Id("h").Id("Handler"), jen.Id("tool").String(), jen.Id("args").Qual("encoding/json", "RawMessage")).
		Params(jen.Id("Result"), jen.Error()).
		Block(jen.Switch(jen.Id("tool")).Block(cases...), jen.Return(jen.Id("unknownTool").Call(jen.Id("tool"), jen.Id("allSpecs")))).Line()
	e.client(f)
	e.mock(f)
	e.failures(f)
	return f
}

func implementsHandler(typeName string) jen.Code {
	return jen.Var().Id("_").Id("Handler").Op("=").Parens(jen.Op("*").Id(typeName)).Parens(jen.Nil()).Line()
}

func (e *emitter) client(f *jen.File) {
	f.Add(comment("A Client calls tools that run elsewhere. It validates arguments. A result may have new fields, enum values and union variants, but may not lack a required field. A failed call is a *[ToolError].")).
		Type().Id("Client").Struct(jen.Id("call").Id("Caller")).Line()
	f.Add(implementsHandler("Client"))
	f.Add(comment("NewClient returns a Client that sends its calls through call.")).
		Func().Id("NewClient").Params(jen.Id("call").Id("Caller")).Op("*").Id("Client").
		Block(jen.Return(jen.Op("&").Id("Client").Values(entry("call", jen.Id("call"))))).Line()
	for _, tool := range e.model.Tools {
		f.Add(introduce(e.names.tools[tool.Name].method.Name+" calls "+naming.Plain(tool.Name)+".", e.toolDeprecation(tool))).
			Func().Params(jen.Id("c").Op("*").Id("Client")).Add(e.signature(tool, "ctx")).
			Block(jen.Return(jen.Id("callTool").Types(e.resultType(tool)).Call(jen.Id("ctx"), jen.Id("c").Dot("call"), e.specName(tool), jen.Id("args")))).Line()
	}
}

func (e *emitter) mock(f *jen.File) {
	receiver, state := jen.Id("m").Op("*").Id("Mock"), jen.Id("m").Dot("state")
	f.Add(comment("A Mock answers each call with the contract's mock_cases or mock_success, or with a value that fits the output schema. Its zero value is ready for concurrent use. Embed it to write only some of the tools.")).
		Type().Id("Mock").Struct(jen.Id("state").Id("mockState")).Line()
	f.Add(implementsHandler("Mock"))
	f.Add(comment("MockErrors lists the contract's mock errors, with the recovery that each expects.")).
		Func().Id("MockErrors").Params().Index().Id("MockError").Block(jen.Return(jen.Id("mockErrorsOf").Call(jen.Id("allSpecs")))).Line()
	f.Add(comment("FailNext makes the next call of tool play its mock error of that name.")).
		Func().Params(receiver).Id("FailNext").Params(jen.List(jen.Id("tool"), jen.Id("name")).String()).Error().
		Block(jen.Return(state.Clone().Dot("failNext").Call(jen.Id("allSpecs"), jen.Id("tool"), jen.Id("name")))).Line()
	f.Add(comment("Calls returns the calls so far, in order.")).
		Func().Params(receiver).Id("Calls").Params().Index().Id("MockCall").Block(jen.Return(state.Clone().Dot("calls").Call())).Line()
	for _, tool := range e.model.Tools {
		f.Add(introduce(e.names.tools[tool.Name].method.Name + " mocks " + naming.Plain(tool.Name) + ".")).
			Func().Params(receiver).Add(e.signature(tool, "ctx")).
			Block(jen.Return(jen.Id("playMock").Types(e.resultType(tool)).Call(jen.Id("ctx"), jen.Op("&").Add(state), e.specName(tool), jen.Id("args")))).Line()
	}
}

func (e *emitter) failures(f *jen.File) {
	for _, tool := range e.model.Tools {
		for i, claim := range e.names.tools[tool.Name].failures {
			what := "the mock error " + naming.Plain(tool.MockErrors[i].Name) + " of " + naming.Plain(tool.Name)
			f.Add(introduce(claim.Name + " returns " + what + ".")).
				Func().Id(claim.Name).Params().Error().
				Block(jen.Return(jen.Id("mockFailure").Call(e.specName(tool), jen.Lit(i)))).Line()
		}
	}
}
