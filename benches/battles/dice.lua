-- The dice of the LuaJIT peers. Each kind has `reseed(trial)`, and `fraction()` from 0 up to 1.
-- `same` is Turnwright's dice, so that the totals can be compared, and `own` is LuaJIT's.

local bxor, shl, shr, rol = bit.bxor, bit.lshift, bit.rshift, bit.rol
local s = require("ffi").new("uint64_t[4]")

local function scramble(v)
  v = bxor(v, shr(v, 30)) * 0xBF58476D1CE4E5B9ULL
  v = bxor(v, shr(v, 27)) * 0x94D049BB133111EBULL
  return bxor(v, shr(v, 31))
end

local seed, gamma = scramble(1ULL), 0x9E3779B97F4A7C15ULL

local function reseed(trial)
  local key = scramble(seed + trial)
  s[0], s[1] = scramble(key + gamma), scramble(key + gamma * 2)
  s[2], s[3] = scramble(key + gamma * 3), scramble(key + gamma * 4)
end

local function fraction()
  local a, b, c, d = s[0], s[1], bxor(s[2], s[0]), bxor(s[3], s[1])
  local result = rol(a + s[3], 23) + a
  s[0], s[1], s[2], s[3] = bxor(a, d), bxor(b, c), bxor(c, shl(b, 17)), rol(d, 45)
  return tonumber(shr(result, 11)) * 2 ^ -53
end

return {
  same = { reseed = reseed, fraction = fraction },
  own = { reseed = function() end, fraction = math.random },
}
