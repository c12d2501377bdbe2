-- The duel and five against five written for LuaJIT, each as a whole battle.
-- Usage, from this folder: luajit battles.lua duel|teams TRIALS same|own
-- Prints the first team's wins, the rounds in all, and the seconds taken.

local workload, trials, dice = arg[1], tonumber(arg[2]), require("dice")[arg[3]]
local reseed, fraction = dice.reseed, dice.fraction
local floor, min, max = math.floor, math.min, math.max

local FIRE, WATER, GRASS = 1, 2, 3
local CHART = { { 1, 1, 1.5 }, { 1.5, 1, 1 }, { 1, 1.5, 1 } }

-- HP is kept in hundredths.
local function unit(team, hp, atk, def, spd, kind, effect)
  return { team = team, full = hp * 100, hp = 0, atk = atk, def = def, spd = spd, kind = kind,
           effect = effect, poison = 0, ward = 0 }
end

local function damage(attacker, defender)
  local base = max(1, (attacker.atk - defender.def) * 0.5) * CHART[attacker.kind][defender.kind]
  local amount = base * (85 + floor(fraction() * 16)) / 100
  if fraction() < 0.0625 then amount = amount * 1.5 end
  return amount
end

local function hurt(target, amount)
  local lost = min(floor(amount * 100 + 0.499999), target.hp)
  target.hp = target.hp - lost
  return lost / 100
end

local function heal(target, amount)
  target.hp = min(target.hp + floor(amount * 100 + 0.500001), target.full)
end

local a, b = unit(1, 40, 11, 5, 12, GRASS), unit(2, 30, 13, 5, 11, FIRE)

local function duel()
  a.hp, b.hp, b.poison = a.full, b.full, 0
  for round = 1, 10000 do
    hurt(b, damage(a, b))
    if fraction() < 0.3 then b.poison = 3 end
    if b.hp == 0 then return 1, round end
    hurt(a, damage(b, a))
    if a.hp == 0 then return 0, round end
    if b.poison > 0 then
      b.poison = b.poison - 1
      hurt(b, b.full / 800)
      if b.hp == 0 then return 1, round end
    end
  end
end

local units = {
  unit(1, 60, 14, 6, 5, WATER, "spiked"), unit(1, 40, 16, 4, 12, GRASS, "venomous"),
  unit(1, 44, 17, 5, 9, FIRE, "draining"), unit(1, 50, 13, 6, 7, GRASS, "mending"),
  unit(1, 36, 19, 3, 14, FIRE, "warded"),
  unit(2, 56, 14, 6, 6, GRASS, "warded"), unit(2, 46, 16, 5, 10, WATER, "draining"),
  unit(2, 38, 18, 4, 13, FIRE, "venomous"), unit(2, 52, 15, 6, 4, WATER, "spiked"),
  unit(2, 42, 17, 4, 11, GRASS, "mending"),
}
local order = { unpack(units) }
table.sort(order, function(x, y) return x.spd > y.spd end)
-- For each team, the place of its first living unit, and how many it has.
local front, living = { 0, 0 }, { 0, 0 }

local function bury(fallen)
  local team = fallen.team
  living[team] = living[team] - 1
  while living[team] > 0 and units[front[team]].hp == 0 do front[team] = front[team] + 1 end
end

local function strike(attacker, target)
  local amount = damage(attacker, target)
  local absorbed = min(target.ward, amount)
  target.ward = target.ward - absorbed
  local lost = hurt(target, amount - absorbed)
  if lost == 0 then return end
  if attacker.effect == "venomous" then
    if fraction() < 0.3 then target.poison = 3 end
  elseif attacker.effect == "draining" then
    heal(attacker, lost * 0.5)
  end
  if target.effect == "spiked" then
    hurt(attacker, lost * 0.25)
    if attacker.hp == 0 then bury(attacker) end
  end
  if target.hp == 0 then bury(target) end
end

local function teams()
  for i = 1, 10 do
    local u = units[i]
    u.hp, u.poison, u.ward = u.full, 0, u.effect == "warded" and 10 or 0
  end
  front[1], front[2], living[1], living[2] = 1, 6, 5, 5
  for round = 1, 10000 do
    for i = 1, 10 do
      local u = order[i]
      if u.hp > 0 then
        strike(u, units[front[3 - u.team]])
        if living[1] == 0 or living[2] == 0 then return min(living[1], 1), round end
      end
    end
    for i = 1, 10 do
      local u = units[i]
      if u.hp > 0 then
        if u.effect == "mending" then heal(u, 2) end
        if u.poison > 0 then
          u.poison = u.poison - 1
          hurt(u, u.full / 800)
          if u.hp == 0 then bury(u) end
        end
      end
    end
    if living[1] == 0 or living[2] == 0 then return min(living[1], 1), round end
  end
end

local battle = workload == "duel" and duel or teams
local wins, rounds, start = 0, 0, os.clock()
for trial = 1, trials do
  reseed(trial)
  local won, length = battle()
  wins, rounds = wins + won, rounds + length
end
print(string.format("%d %d %f", wins, rounds, os.clock() - start))
