package export

import (
	"path"
	"path/filepath"
)

// A Listing tells which game's answer a pulled file is. It caches the manifests,
// by folder.
type Listing map[string]manifest

// Game returns the game that a manifest gives for a file, or "" if none lists the
// file. shared means that the folder has another game's answer of that name too.
func (l Listing) Game(filePath string) (game string, shared bool) {
	absolute, err := filepath.Abs(filePath)
	if err != nil {
		return "", false
	}
	folder := filepath.Dir(absolute)
	baseName := filepath.Base(absolute)
	records := l.records(folder)
	if game := records[baseName].game(); game != "" {
		for name := range records {
			shared = shared || name != baseName && path.Base(name) == baseName
		}
		return game, shared
	}
	game = l.records(filepath.Dir(folder))[filepath.Base(folder)+"/"+baseName].game()
	return game, game != ""
}

func (l Listing) records(folder string) map[string]record {
	if _, read := l[folder]; !read {
		l[folder], _ = (&Folder{path: folder}).readManifest() // An unreadable manifest lists nothing.
	}
	return l[folder].Answers
}
