package kvcore

// The limits of Workers KV.
const (
	MaxKeyBytes      = 512
	MaxValueBytes    = 25 << 20
	MaxMetadataBytes = 1024

	MinTTLSeconds      = 60
	MinCacheTTLSeconds = 30

	MaxListKeys  = 1000
	MaxBulkKeys  = 100
	MaxBulkBytes = 25 << 20

	MaxImportPairs = 10_000
	MaxImportBytes = 100_000_000 - 1
)

// MaxTextUnits is the length beyond which no [Text] is a valid key, prefix,
// cursor or metadata, so that a caller need not copy more of one.
// The longest is a cursor after a key whose every byte is escaped.
const MaxTextUnits = 1376
