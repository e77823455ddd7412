package svg

import (
	"strings"
	"testing"
)

const (
	open  = `<svg xmlns="http://www.w3.org/2000/svg">`
	whole = open + `<g><text>a &lt; é</text></g></svg>`
)

func TestPicturesAreAcceptedAndTrimmed(t *testing.T) {
	for _, picture := range []string{
		whole,
		`<?xml version="1.0" encoding="us-ascii"?>` + "\n" + open + "</svg>",
		`<!DOCTYPE svg PUBLIC "-//W3C//DTD SVG 1.1//EN" "svg11.dtd">` + whole + "<!-- the end -->",
		`<s:svg xmlns:s="http://www.w3.org/2000/svg"/>`,
	} {
		if got, err := Check([]byte("\uFEFF\n " + picture + "\r\n")); err != nil || string(got) != picture {
			t.Errorf("%s: got %q, %v", picture, got, err)
		}
	}
}

func TestEachFaultIsNamed(t *testing.T) {
	for picture, want := range map[string]string{
		"":                           "no svg element",
		"reading...\n" + whole:       `the text "reading..."`,
		whole + "done":               `the text "done"`,
		whole + whole:                "after the svg element",
		"<svg></svg>":                "xmlns=",
		"<html>" + whole + "</html>": "first element",
		open + "\n<g></svg>":         "line 2",
		open + "<g>":                 "unexpected EOF",
		open + "a & b</svg>":         "entity",
		open + "\xff</svg>":          "UTF-8",

		whole + strings.Repeat(" ", MaxBytes): "limit of 4 MB",
	} {
		if _, err := Check([]byte(picture)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.80q: got %v, want %s", picture, err, want)
		}
	}
}
