package web

import (
	"bytes"
	"crypto/sha256"
	"embed"
	"fmt"
	"io/fs"
	"net/http"
	"path"
	"strings"
	"sync"
	"time"
)

//go:embed static
var static embed.FS

// contentPolicy lets a page load the farm's own files, and nothing inline.
// With trusted types and no policy for them, no text can become markup.
const contentPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'"

// contentTypes are spelt out, since the system's own table may be wrong, and
// browsers run no module of the wrong type.
var contentTypes = map[string]string{
	".html": "text/html; charset=utf-8",
	".css":  "text/css; charset=utf-8",
	".js":   "text/javascript; charset=utf-8",
	".svg":  "image/svg+xml",
}

// assets has the dashboard's files by their URL's path. They hold nothing of any farm.
var assets = sync.OnceValue(loadAssets)

type asset struct {
	data             []byte
	contentType, tag string
}

func loadAssets() map[string]asset {
	names, _ := fs.Glob(static, "static/*.*") // The pattern is valid.
	loaded := map[string]asset{}
	for _, name := range names {
		data, _ := static.ReadFile(name) // An embedded file can always be read.
		hash := sha256.Sum256(data)
		urlPath := strings.TrimSuffix("/"+name, "static/index.html")
		loaded[urlPath] = asset{data, contentTypes[path.Ext(name)], fmt.Sprintf(`"%x"`, hash[:8])}
	}
	return loaded
}

// serveAssets puts the page of the given path at the root.
func serveAssets(mux *http.ServeMux, home string) {
	for urlPath, file := range assets() {
		if urlPath == "/" {
			urlPath = "/{$}"
			file = assets()[home]
		}
		mux.Handle("GET "+urlPath, file)
	}
}

// ServeHTTP lets a browser keep the file, but makes it ask first, so that an upgrade shows at once.
func (a asset) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	setWriteDeadline(w)
	w.Header().Set("Content-Type", a.contentType)
	w.Header().Set("Cache-Control", "no-cache")
	w.Header().Set("ETag", a.tag)
	http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(a.data))
}
