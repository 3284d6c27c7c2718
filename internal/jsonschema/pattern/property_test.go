package pattern_test

import (
	"strings"
	"testing"
)

// ECMA-262's binary properties, then some of their short names, scripts and script extensions.
const propertyNames = `ASCII ASCII_Hex_Digit Alphabetic Any Assigned Bidi_Control Bidi_Mirrored Case_Ignorable Cased
	Changes_When_Casefolded Changes_When_Casemapped Changes_When_Lowercased Changes_When_NFKC_Casefolded
	Changes_When_Titlecased Changes_When_Uppercased Dash Default_Ignorable_Code_Point Deprecated Diacritic Emoji
	Emoji_Component Emoji_Modifier Emoji_Modifier_Base Emoji_Presentation Extended_Pictographic Extender Grapheme_Base
	Grapheme_Extend Hex_Digit IDS_Binary_Operator IDS_Trinary_Operator ID_Continue ID_Start Ideographic Join_Control
	Logical_Order_Exception Lowercase Math Noncharacter_Code_Point Pattern_Syntax Pattern_White_Space Quotation_Mark
	Radical Regional_Indicator Sentence_Terminal Soft_Dotted Terminal_Punctuation Unified_Ideograph Uppercase
	Variation_Selector White_Space XID_Continue XID_Start
	AHex NChar EPres ExtPict RI space punct Combining_Mark LC sc=Grek Script=Zyyy sc=Unknown scx=Greek Script_Extensions=Hira`

// TestPropertiesAgreeWithNode tries runes whose properties have been the same since Unicode 15, and each property's first.
func TestPropertiesAgreeWithNode(t *testing.T) {
	needNode(t)
	texts := strings.Split("aZ7#(+-. \nßǅλあー漢😀©🏽👍🇸\u200d\ufe0f\u0301\u0378\U00050123\U0005fffe\U000e0061\U000f1234\U0010ffff", "")
	var trials []*trial
	for name := range strings.FieldsSeq(propertyNames) {
		trials = append(trials, newTrial(`^\p{`+name+`}$`, "u", texts))
	}
	compare(t, trials)
}
