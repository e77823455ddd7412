package guest

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/imports/wasi_snapshot_preview1"
)

// newestVersion is the newest ABI that this package supports. A module gives its version in the name of an export,
// so the version can be read without running any code.
const newestVersion = 3

const (
	exportPrefix  = "evo_"
	versionPrefix = "evo_abi_"
	hostModule    = "evofarm"
)

// An export is a function that a module may have.
type export int32

const (
	noExport export = iota
	initialise
	alloc
	describe
	load
	judge
	stateSize
	start
	choices
	apply
	read
	write
	hash
	hint
	movesLeft
	nameMoves
	legend
	draw
	begin
	change
	undo
	answer
	cross
	render
	exportCount
)

// A signature has a letter for each parameter, a colon and one for the result:
// i and I are i32 and i64, and f and F are f32 and f64.
type signature string

var exports = [exportCount]struct {
	name string
	signature
	// needs are the exports without which this one is of no use.
	needs []export
}{
	initialise: {"_initialize", ":", nil},
	alloc:      {"evo_alloc", "i:i", nil},
	describe:   {"evo_describe", ":", nil},
	load:       {"evo_load", "ii:", nil},
	judge:      {"evo_judge", "ii:I", nil},
	stateSize:  {"evo_state_size", ":i", []export{start}},
	start:      {"evo_start", "i:", []export{stateSize, choices, apply, read, write}},
	choices:    {"evo_choices", "ii:", []export{start}},
	apply:      {"evo_apply", "ii:i", []export{start}},
	read:       {"evo_read", "ii:", []export{start}},
	write:      {"evo_write", "ii:", []export{start}},
	hash:       {"evo_hash", "i:I", []export{start}},
	hint:       {"evo_hint", "ii:", []export{start}},
	movesLeft:  {"evo_moves_left", "i:i", []export{start}},
	nameMoves:  {"evo_name_moves", "iiii:", []export{start}},
	legend:     {"evo_legend", ":", []export{draw}},
	draw:       {"evo_draw", "iii:", []export{legend, start}},
	begin:      {"evo_begin", "iii:", []export{change, undo, answer}},
	change:     {"evo_change", "iF:i", []export{begin}},
	undo:       {"evo_undo", ":", []export{begin}},
	answer:     {"evo_answer", ":", []export{begin}},
	cross:      {"evo_cross", "iiiii:", []export{begin}},
	render:     {"evo_render", "ii:", nil},
}

func (e export) String() string { return exports[e].name }

func (s signature) types() (parameters, results []api.ValueType) {
	kinds := map[rune]api.ValueType{'i': api.ValueTypeI32, 'I': api.ValueTypeI64, 'f': api.ValueTypeF32, 'F': api.ValueTypeF64}
	list := &parameters
	for _, letter := range s {
		if letter == ':' {
			list = &results
		} else {
			*list = append(*list, kinds[letter])
		}
	}
	return parameters, results
}

func (s signature) check(name string, function api.FunctionDefinition) error {
	got := typeText(function.ParamTypes(), function.ResultTypes())
	want := typeText(s.types())
	if got != want {
		return fmt.Errorf("%s has the type %s, but must have %s", name, got, want)
	}
	return nil
}

func typeText(parameters, results []api.ValueType) string {
	list := func(types []api.ValueType) string {
		var names []string
		for _, t := range types {
			names = append(names, api.ValueTypeName(t))
		}
		return "(" + strings.Join(names, ", ") + ")"
	}
	return list(parameters) + " -> " + list(results)
}

func checkVersion(functions map[string]api.FunctionDefinition) error {
	found := false
	for name := range functions {
		if digits, ok := strings.CutPrefix(name, versionPrefix); ok {
			switch version, err := strconv.Atoi(digits); {
			case err != nil || version < 1:
				return fmt.Errorf("it exports %q, which names no version of the ABI; call it %s%d", name, versionPrefix, newestVersion)
			case version > newestVersion:
				return fmt.Errorf("it exports %s, but this evofarm knows the ABI only up to version %d, so upgrade it", name, newestVersion)
			}
			found = true
		}
	}
	if !found {
		return fmt.Errorf("it does not export %s%d, so it is not a game; start from evofarm new", versionPrefix, newestVersion)
	}
	return nil
}

// checkABI returns which exports a module has, or all that is wrong with them and with its imports.
func checkABI(module wazero.CompiledModule, required ...export) (has [exportCount]bool, err error) {
	functions := maps.Clone(module.ExportedFunctions())
	if err := checkVersion(functions); err != nil {
		return has, err
	}
	if functions["_start"] != nil {
		return has, errors.New("it exports _start, as a program does; build it as a library (clang -mexec-model=reactor, rustc --crate-type cdylib)")
	}
	var faults []error
	if module.ExportedMemories()["memory"] == nil {
		faults = append(faults, errors.New("it does not export its memory"))
	}
	for e := initialise; e < exportCount; e++ {
		if function := functions[e.String()]; function != nil {
			has[e] = true
			faults = append(faults, exports[e].check(e.String(), function))
			delete(functions, e.String())
		}
	}
	for e := initialise; e < exportCount; e++ {
		if !has[e] {
			faults = append(faults, checkAbsence(e, has, required))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(functions)) {
		faults = append(faults, checkUnknownExport(name))
	}
	for _, function := range module.ImportedFunctions() {
		faults = append(faults, checkImport(function))
	}
	return has, errors.Join(faults...)
}

// checkUnknownExport refuses an export that has the ABI's prefix but is not in the ABI.
func checkUnknownExport(name string) error {
	const otherwise = "or make a function of your own static"
	if strings.HasPrefix(name, exportPrefix) && !strings.HasPrefix(name, versionPrefix) {
		return fmt.Errorf("it exports %q, which is not in the ABI; correct the name, %s", name, otherwise)
	}
	name = unmangled(name)
	if strings.HasPrefix(name, exportPrefix) {
		return fmt.Errorf("its C++ function %q is not in the ABI; give it a name and types from evofarm.h, %s", name, otherwise)
	}
	return nil
}

// unmangled is the name of a global function of C++, such as "f" for _Z1fi, or else empty.
func unmangled(symbol string) string {
	var length int
	var rest string
	if _, err := fmt.Sscanf(symbol, "_Z%d%s", &length, &rest); err != nil || length < 0 || length > len(rest) {
		return ""
	}
	return rest[:length]
}

func checkAbsence(absent export, has [exportCount]bool, required []export) error {
	const cure = "define it with the name and types in evofarm.h or, in Rust, name its trait in export!"
	if slices.Contains(required, absent) {
		return fmt.Errorf("it does not export %s; %s", absent, cure)
	}
	for e := range exportCount {
		if has[e] && slices.Contains(exports[e].needs, absent) {
			return fmt.Errorf("it does not export %s, which %s needs; %s", absent, e, cure)
		}
	}
	return nil
}

func checkImport(function api.FunctionDefinition) error {
	module, name, _ := function.Import()
	if module == wasi_snapshot_preview1.ModuleName {
		return nil
	}
	for _, offered := range hostFunctions() {
		if module == hostModule && name == offered.name {
			return offered.check("the import "+name, function)
		}
	}
	return fmt.Errorf("it imports %q from %q, which is not in the ABI; define that function, or do without it", name, module)
}
