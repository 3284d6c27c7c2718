package source

import (
	"fmt"
	"math/big"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/toolprobe/toolprobe/internal/base/lazy"
	"github.com/toolprobe/toolprobe/internal/syntax/jsonvalue"
)

// The numbers of YAML 1.2's core schema. Its .inf and .nan have no JSON value, so they stay text.
var (
	decimalLiteral = lazy.Regexp(`^[-+]?(\.[0-9]+|[0-9]+(\.[0-9]*)?)([eE][-+]?[0-9]+)?$`)
	radixLiteral   = lazy.Regexp(`^0(o[0-7]+|x[0-9a-fA-F]+)$`)
)

func scalar(n *yaml.Node) (Node, error) {
	node := Node{Kind: String, Pos: posOf(n), Text: n.Value}
	if n.Style == 0 {
		node.Unquoted = true
		return node, resolvePlain(&node)
	}
	tag := n.ShortTag()
	want, typed := map[string]Kind{"!!null": Null, "!!bool": Bool, "!!int": Number, "!!float": Number}[tag]
	if n.Style&yaml.TaggedStyle == 0 || !typed {
		return node, nil
	}
	err := resolvePlain(&node)
	if err == nil && node.Kind != want {
		err = fmt.Errorf("%q does not fit its tag %s", n.Value, tag)
	}
	return node, err
}

// resolvePlain types an unquoted scalar by YAML 1.2, where NO, 14:30 and 2025-03-01 are strings.
func resolvePlain(node *Node) error {
	switch node.Text {
	case "", "~", "null", "Null", "NULL":
		node.Kind = Null
		return nil
	case "true", "True", "TRUE", "false", "False", "FALSE":
		node.Kind, node.Text = Bool, strings.ToLower(node.Text)
		return nil
	}
	literal := node.Text
	switch {
	case strings.IndexByte("0123456789+-.", literal[0]) < 0:
		return nil
	case jsonvalue.IsShortInteger(literal):
	case len(literal) <= jsonvalue.MaxDigits && radixLiteral().MatchString(literal):
		value, _ := new(big.Int).SetString(literal, 0)
		literal = value.String()
	case !decimalLiteral().MatchString(literal):
		return nil
	}
	number, err := jsonvalue.Number(literal)
	if err != nil {
		return fmt.Errorf("%w; if it is text, quote it", err)
	}
	node.Kind, node.Text = Number, string(number)
	return nil
}
