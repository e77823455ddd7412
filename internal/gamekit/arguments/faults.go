package arguments

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/pflag"
)

// Reword makes an error of pflag's start with the flag, as the user writes it.
func Reword(err error) error {
	if unknown, ok := errors.AsType[*pflag.NotExistError](err); ok {
		switch letters := unknown.GetSpecifiedShortnames(); {
		case len(letters) > 1:
			return fmt.Errorf("unknown flag: -%s; a long name takes two dashes", letters)
		case letters != "":
			return fmt.Errorf("unknown flag: -%s", letters)
		}
	}
	if bare, ok := errors.AsType[*pflag.ValueRequiredError](err); ok {
		return fmt.Errorf("%s needs a value", written(bare.GetFlag()))
	}
	if invalid, ok := errors.AsType[*pflag.InvalidValueError](err); ok {
		flag := invalid.GetFlag()
		if flag.Value.Type() == "bool" {
			return fmt.Errorf("%s: %.40q is neither true nor false", written(flag), invalid.GetValue())
		}
		return fmt.Errorf("%s: %w", written(flag), invalid.Unwrap())
	}
	return err
}

func written(flag *pflag.Flag) string {
	return strings.Repeat("-", min(2, len(flag.Name))) + flag.Name
}

// SeeHelp ends an error of usage with the way to the command's help.
func SeeHelp(err error, command string) error {
	return fmt.Errorf("%w\nsee \"%s --help\"", err, command)
}
