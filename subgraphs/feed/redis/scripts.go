package redis

// A timeline is one sorted set, so it is lost whole or not at all. Its scores are all 0, which sorts
// its members as text. From the lowest, they are:
//
//	""                        present unless the timeline is truncated
//	":POSITION ID"            an entry
//	"~SHAPE RUN ?BUILD"       the header of an unfinished timeline, or
//	"~SHAPE RUN =VERSION"     that of a finished one
//
// SHAPE is the format and the length. RUN is the server's run_id: a timeline that comes back from a
// snapshot, or on a promoted replica, may lack pushes, and so has the wrong header.
const (
	// ARGV[1] is the shape.
	header = `local header = '~' .. ARGV[1] .. ' ' .. redis.call('INFO', 'server'):match('run_id:(%x+)') .. ' '
`
	// ARGV[2] is the length. Trimming takes the empty member too.
	trim = `if redis.call('ZLEXCOUNT', KEYS[1], '[:', '(;') > tonumber(ARGV[2]) then redis.call('ZREMRANGEBYRANK', KEYS[1], 0, -2 - ARGV[2]) end
return 0`

	// ARGV: shape, build, lifetime.
	beginScript = header + `redis.call('DEL', KEYS[1])
redis.call('ZADD', KEYS[1], 0, '', 0, header .. '?' .. ARGV[2])
return redis.call('PEXPIRE', KEYS[1], ARGV[3])`

	// ARGV: shape, length, build, version, truncated, entries. The new header goes in before anything
	// comes out, since an emptied set would lose its expiry.
	finishScript = header + `local unfinished = header .. '?' .. ARGV[3]
if not redis.call('ZSCORE', KEYS[1], unfinished) then return 0 end
redis.call('ZADD', KEYS[1], 0, header .. '=' .. ARGV[4])
redis.call('ZREM', KEYS[1], unfinished)
if ARGV[5] == '1' then redis.call('ZREM', KEYS[1], '') end
for i = 6, #ARGV do redis.call('ZADD', KEYS[1], 0, ARGV[i]) end
` + trim

	// ARGV: entry, length.
	pushScript = `if redis.call('EXISTS', KEYS[1]) == 0 then return 0 end
redis.call('ZADD', KEYS[1], 0, ARGV[1])
` + trim

	// ARGV: shape, upper bound, limit, lifetime. It returns nothing, or the version, "whole" or
	// "truncated", and the entries.
	readScript = header + `local top = redis.call('ZRANGE', KEYS[1], -1, -1)[1]
if not top or top:sub(1, #header + 1) ~= header .. '=' then return {} end
redis.call('PEXPIRE', KEYS[1], ARGV[4])
local reply = redis.call('ZRANGE', KEYS[1], ARGV[2], '[:', 'BYLEX', 'REV', 'LIMIT', 0, ARGV[3])
table.insert(reply, 1, redis.call('ZSCORE', KEYS[1], '') and 'whole' or 'truncated')
table.insert(reply, 1, top:sub(#header + 2))
return reply`
)
