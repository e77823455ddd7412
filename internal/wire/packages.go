package wire

// PieceBytes is the size of every piece of a file but its last. One fits in a message.
const PieceBytes = 240 << 10

// A PackageRequest asks for the manifest and the list of files of a pushed package.
type PackageRequest struct{ Hash string }

// A Piece names a part of a pushed package's file. Files travel in pieces so
// that a hundred workers can fetch a large one at once.
type Piece struct {
	Hash   string
	Offset int64
}
