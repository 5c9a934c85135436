package promise

import (
	"cmp"
	"encoding"
	"fmt"
	"reflect"
	"strings"

	"github.com/alecthomas/kong"
)

// Commands describes a grammar. A change that could break a call changes a line, and an addition only adds lines.
func Commands(node *kong.Node) (names []string) {
	command := strings.Join(strings.Fields(node.FullPath()), " ")
	needs := []string{}
	value := func(name string, v *kong.Value) {
		names = append(names, name)
		if v.HasDefault {
			names = append(names, fmt.Sprintf("%s is %s by default", name, v.Default))
		}
		for choice := range strings.FieldsFuncSeq(v.Enum, func(r rune) bool { return r == ',' }) {
			names = append(names, fmt.Sprintf("%s may be %s", name, choice))
		}
		if v.Required {
			needs = append(needs, strings.TrimPrefix(name, command+" "))
		}
	}
	for i, argument := range node.Positional {
		value(fmt.Sprintf("%s argument %d", command, i+1), argument)
	}
	for _, flag := range node.Flags {
		takes := " VALUE"
		if flag.IsBool() {
			takes = ""
		}
		if value(command+" --"+flag.Name+takes, flag.Value); flag.Short != 0 {
			names = append(names, fmt.Sprintf("%s -%c is --%s", command, flag.Short, flag.Name))
		}
	}
	if node.DefaultCmd != nil {
		names = append(names, command+" alone is "+node.DefaultCmd.Name)
	}
	for _, child := range node.Children {
		names = append(names, Commands(child)...)
	}
	return append(names, command+" needs "+cmp.Or(strings.Join(needs, ", "), "nothing"))
}

// Fields describes the JSON that a T is written as: the path and the type of each leaf, after a document's name.
func Fields[T any](document string) []string { return fields(document+": ", reflect.TypeFor[T]()) }

func fields(path string, t reflect.Type) (names []string) {
	switch kind := t.Kind(); {
	case kind == reflect.String || t.Implements(reflect.TypeFor[encoding.TextMarshaler]()):
		return []string{path + " string"}
	case kind == reflect.Pointer:
		return fields(path, t.Elem())
	case kind == reflect.Slice || kind == reflect.Array:
		return fields(path+"[]", t.Elem())
	case kind == reflect.Map:
		return fields(path+".*", t.Elem())
	case kind == reflect.Bool:
		return []string{path + " boolean"}
	case kind == reflect.Float32 || kind == reflect.Float64:
		return []string{path + " number"}
	case kind >= reflect.Int && kind <= reflect.Uint64:
		return []string{path + " integer"}
	case kind != reflect.Struct:
		return []string{path + " any"}
	}
	for field := range t.Fields() {
		name, options, _ := strings.Cut(field.Tag.Get("json"), ",")
		switch child := path + "." + cmp.Or(name, field.Name); {
		case field.Anonymous && name == "":
			names = append(names, fields(path, field.Type)...)
		case !field.IsExported() || name == "-":
		case strings.Contains(options, "string"):
			names = append(names, child+" string")
		default:
			names = append(names, fields(child, field.Type)...)
		}
	}
	return names
}
