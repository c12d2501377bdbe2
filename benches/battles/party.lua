-- The game of rules/party written for LuaJIT, playing the boss fight of scenarios/party.ron.
-- Usage, from this folder: luajit party.lua TRIALS same|own
-- Prints the party's wins, the rounds in all, and the seconds taken.

-- The game needs more traces than the defaults hold, and LuaJIT would keep throwing them all away.
jit.opt.start("maxtrace=20000", "maxmcode=32768", "sizemcode=4096")

local trials, dice = tonumber(arg[1]), require("dice")[arg[2]]
local reseed, fraction = dice.reseed, dice.fraction
local floor, min, max = math.floor, math.min, math.max

local PARAMS = {
  head_start = 50, damage_scale = 60, armour_base = 40, spread = 10, crit_damage = 1.75, back_row_damage = 0.6,
  counter_chance = 0.4, cover_below = 0.35, poison_share = 0.04, poison_cap = 40, regen_power = 0.5,
  haste_speed = 1.5, slow_speed = 0.75, raise_share = 0.3,
  second_phase = 0.66, third_phase = 0.33, minions = 2, enraged_speed = 1.3, enraged_magic = 1.2,
  heal_below = 0.55, potion_below = 0.3, regen_below = 0.8, taunt_above = 0.5, crowd = 3,
}

local LIVING, UNDEAD = 1, 2
local CHART = { physical = { 1, 1 }, fire = { 1, 1.25 }, holy = { 1, 2 } }

-- By level.
local GROWTH = {
  hp = { 1, 1.11, 1.22, 1.33, 1.44, 1.55, 1.66, 1.77, 1.88, 2.14,
         2.25, 2.36, 2.47, 2.58, 2.69, 2.8, 2.91, 3.02, 3.13, 3.24 },
  mp = { 1, 1.09, 1.18, 1.27, 1.36, 1.45, 1.54, 1.63, 1.72, 1.81,
         1.9, 1.99, 2.08, 2.17, 2.26, 2.35, 2.44, 2.53, 2.62, 2.71 },
  stats = { 1, 1.07, 1.14, 1.21, 1.28, 1.35, 1.42, 1.49, 1.56, 1.63,
            1.7, 1.77, 1.84, 1.91, 1.98, 2.05, 2.12, 2.19, 2.26, 2.33 },
}

local MOVES = {
  attack = { power = 1 },
  backstab = { mp = 5, power = 1.8 },
  cleave = { area = true, mp = 4, power = 0.8 },
  shield_bash = { mp = 4, power = 0.8, status = "stun", turns = 1, resisted_by = "stun_res" },
  venom = { mp = 3, power = 0.8, status = "poison", turns = 3, resisted_by = "poison_res" },
  aimed_shot = { mp = 4, power = 1.5 },
  volley = { area = true, mp = 4, power = 0.8 },
  fire = { kind = "fire", spell = true, mp = 6, power = 1.7 },
  firestorm = { kind = "fire", spell = true, area = true, mp = 14, power = 1.1 },
  smite = { kind = "holy", spell = true, mp = 6, power = 1.2 },
  slow = { spell = true, mp = 6, status = "slow", turns = 4 },
  taunt = { aim = "user", mp = 3, status = "taunt", turns = 3 },
  hasten = { aim = "ally", spell = true, mp = 8, status = "haste", turns = 4 },
  regen = { aim = "ally", spell = true, mp = 5, status = "regen", turns = 4 },
  heal = { aim = "ally", spell = true, mp = 6, heal = 2.4 },
  prayer = { aim = "ally", spell = true, area = true, mp = 14, heal = 1.4 },
  potion = { aim = "ally", potions = 1, heal_hp = 120 },
  raise = { aim = "fallen", spell = true, mp = 20 },
}

-- What a unit starts with: gear adds to its stats, and a trait is a flag that the rules read.
local EFFECTS = {
  iron_sword = { atk = 8 }, great_axe = { atk = 14, spd = -1 }, longbow = { atk = 6 }, oak_staff = { mag = 7 },
  lute = { mag = 3, spd = 2 }, plate = { def = 10, spd = -1, max_hp = 30 },
  cover = { trait = "covers" }, counter = { trait = "counters" }, phases = { trait = "has_phases" },
}

local UNITS = {
  Knight = { hero = true, level = 12, hp = 150, mp = 14, atk = 20, mag = 4, def = 22, res = 12, spd = 9,
             crit = 0.03, stun_res = 0.3,
             moves = { "attack", "shield_bash", "taunt", "potion" }, effects = { "cover", "iron_sword", "plate" } },
  Cleric = { hero = true, level = 12, hp = 95, mp = 44, atk = 9, mag = 20, def = 11, res = 20, spd = 11,
             eva = 0.03, crit = 0.02, poison_res = 0.3, back_row = true,
             moves = { "attack", "regen", "potion", "heal", "prayer", "raise" }, effects = { "oak_staff" } },
  Mage = { hero = true, level = 12, hp = 80, mp = 52, atk = 6, mag = 27, def = 8, res = 18, spd = 12,
           eva = 0.03, crit = 0.02, back_row = true,
           moves = { "attack", "fire", "slow", "firestorm", "potion" }, effects = { "oak_staff" } },
  Rogue = { hero = true, level = 12, hp = 100, mp = 16, atk = 22, mag = 5, def = 12, res = 10, spd = 20,
            eva = 0.25, crit = 0.25, poison_res = 0.2,
            moves = { "attack", "backstab", "venom", "potion" }, effects = { "counter", "iron_sword" } },
  Berserker = { hero = true, level = 12, hp = 135, mp = 10, atk = 30, mag = 2, def = 12, res = 6, spd = 10,
                crit = 0.12, stun_res = 0.5, moves = { "attack", "cleave", "potion" }, effects = { "great_axe" } },
  Ranger = { hero = true, level = 12, hp = 95, mp = 20, atk = 23, mag = 6, def = 11, res = 11, spd = 16,
             eva = 0.1, crit = 0.15, back_row = true,
             moves = { "attack", "aimed_shot", "volley", "potion" }, effects = { "longbow" } },
  Bard = { hero = true, level = 12, hp = 90, mp = 36, atk = 11, mag = 15, def = 11, res = 15, spd = 15,
           eva = 0.08, crit = 0.03, back_row = true,
           moves = { "attack", "hasten", "regen", "slow", "potion" }, effects = { "lute" } },
  Paladin = { hero = true, level = 12, hp = 135, mp = 26, atk = 19, mag = 13, def = 19, res = 17, spd = 8,
              crit = 0.03, stun_res = 0.3, poison_res = 0.3,
              moves = { "attack", "smite", "potion", "heal" }, effects = { "cover", "plate" } },
  Goblin = { hp = 150, atk = 36, def = 14, res = 10, spd = 12, eva = 0.05, crit = 0.05, moves = { "attack" } },
  Wolf = { hp = 120, atk = 33, def = 10, res = 10, spd = 20, eva = 0.12, crit = 0.1, moves = { "attack" } },
  Spider = { hp = 130, mp = 30, atk = 30, def = 14, res = 10, spd = 14, eva = 0.05, crit = 0.05, poison_res = 1,
             moves = { "attack", "venom" } },
  Shaman = { hp = 110, mp = 40, atk = 14, mag = 34, def = 8, res = 24, spd = 11, back_row = true,
             moves = { "attack", "fire", "heal" } },
  Ogre = { hp = 420, mp = 12, atk = 58, def = 20, res = 6, spd = 7, crit = 0.05, stun_res = 0.5,
           moves = { "attack", "shield_bash", "cleave" } },
  Skeleton = { kind = UNDEAD, hp = 110, atk = 36, def = 16, res = 6, spd = 10, crit = 0.05, poison_res = 1,
               moves = { "attack" } },
  Wraith = { kind = UNDEAD, hp = 140, mp = 24, atk = 32, mag = 30, def = 30, res = 8, spd = 15,
             eva = 0.2, stun_res = 1, poison_res = 1, moves = { "attack", "fire", "slow" } },
  Lich = { kind = UNDEAD, hp = 2000, mp = 999, atk = 70, mag = 66, def = 24, res = 26, spd = 18,
           crit = 0.05, stun_res = 0.8, poison_res = 0.5, minion = "Skeleton",
           moves = { "attack", "fire", "firestorm" }, effects = { "phases" } },
}

local LINE_UP = {
  { potions = 5, units = { "Knight", "Cleric", "Mage", "Rogue" } },
  { potions = 0, units = { "Lich" } },
}

-- Every move has every field, and so has every unit, so that one trace serves them all.
for name, row in pairs(MOVES) do
  local power, heal, heal_hp = row.power or 0, row.heal or 0, row.heal_hp or 0
  MOVES[name] = {
    aim = row.aim or "enemy", against = CHART[row.kind or "physical"], spell = row.spell or false,
    area = row.area or false, mp = row.mp or 0, potions = row.potions or 0, power = power, heal = heal,
    heal_hp = heal_hp, status = row.status or false, turns = row.turns or 1, resisted_by = row.resisted_by or false,
    heals = heal > 0 or heal_hp > 0, is_blow = power > 0 and not row.spell,
  }
end

local function new_unit(name, team)
  local row = UNITS[name]
  local level = row.level or 1
  local growth = GROWTH.stats[level]
  local unit = {
    team = team, hero = row.hero or false, kind = row.kind or LIVING, back_row = row.back_row or false,
    max_hp = floor(row.hp * GROWTH.hp[level] + 0.5), max_mp = floor((row.mp or 0) * GROWTH.mp[level] + 0.5),
    atk = row.atk * growth, mag = (row.mag or 0) * growth, def = row.def * growth, res = row.res * growth,
    spd = row.spd, eva = row.eva or 0, crit = row.crit or 0, stun_res = row.stun_res or 0,
    poison_res = row.poison_res or 0, moves = {}, minion = row.minion or false, minions = {},
    covers = false, counters = false, has_phases = false,
    hp = 0, mp = 0, gauge = 0, pace = 0, magic = 0, phase = 1, is_waiting = false, regen_source = false,
    -- The turns that each status has left.
    stun = 0, poison = 0, slow = 0, haste = 0, taunt = 0, regen = 0,
  }
  for i, move in ipairs(row.moves) do unit.moves[i] = MOVES[move] end
  for _, effect in ipairs(row.effects or {}) do
    for stat, value in pairs(EFFECTS[effect]) do
      if stat == "trait" then unit[value] = true else unit[stat] = unit[stat] + value end
    end
  end
  -- No more than this stand at once, so a fallen minion's table serves for the next.
  for i = 1, unit.minion and PARAMS.minions or 0 do unit.minions[i] = new_unit(unit.minion, team) end
  return unit
end

-- Lists keep their length in `n`, and are refilled in place.
local function new_list() return { n = 0 } end

local function push(list, item)
  local n = list.n + 1
  list[n], list.n = item, n
end

local teams = {}
for i, side in ipairs(LINE_UP) do
  local team = { potions = 0, foes = false, listed = {}, summons = new_list(), standing = new_list(),
                 fallen = new_list() }
  for place, name in ipairs(side.units) do team.listed[place] = new_unit(name, team) end
  teams[i] = team
end
local party, monsters = teams[1], teams[2]
party.foes, monsters.foes = monsters, party

local field, options, usable = new_list(), new_list(), new_list()
-- How many units have yet to act in this round.
local waiting = 0

local function roll(low, high) return low + floor(fraction() * (high - low + 1)) end

local function happens(p) return p >= 1 or (p > 0 and fraction() < p) end

local function health(unit) return unit.hp / unit.max_hp end

local function refresh_stats(unit)
  local speed, magic = 1, 1
  if unit.slow > 0 then speed = speed * PARAMS.slow_speed end
  if unit.haste > 0 then speed = speed * PARAMS.haste_speed end
  if unit.phase == 3 then speed, magic = speed * PARAMS.enraged_speed, PARAMS.enraged_magic end
  unit.pace, unit.magic = max(unit.spd * speed, 1), unit.mag * magic
end

local function set_up(unit)
  unit.hp, unit.mp, unit.gauge, unit.phase = unit.max_hp, unit.max_mp, roll(0, PARAMS.head_start), 1
  unit.stun, unit.poison, unit.slow, unit.haste, unit.taunt, unit.regen = 0, 0, 0, 0, 0, 0
  unit.is_waiting = false
  refresh_stats(unit)
end

local function muster()
  field.n = 0
  for t = 1, 2 do
    local team = teams[t]
    local listed, summons, standing, fallen = team.listed, team.summons, team.standing, team.fallen
    standing.n, fallen.n = 0, 0
    for i = 1, #listed do push(listed[i].hp > 0 and standing or fallen, listed[i]) end
    local kept = 0
    for i = 1, summons.n do
      local unit = summons[i]
      if unit.hp > 0 then
        kept = kept + 1
        summons[kept] = unit
        push(standing, unit)
      end
    end
    summons.n = kept
    for i = 1, standing.n do push(field, standing[i]) end
  end
end

local function stop_waiting(unit)
  if unit.is_waiting then unit.is_waiting, waiting = false, waiting - 1 end
end

local function hurt(unit, amount)
  unit.hp = max(unit.hp - floor(amount + 0.499999), 0)
  if unit.hp == 0 then
    stop_waiting(unit)
    muster()
  end
end

local function heal(unit, amount)
  unit.hp = min(unit.hp + floor(amount + 0.500001), unit.max_hp)
end

local function strike(attacker, defender, move)
  local force, armour = attacker.atk, defender.def
  if move.spell then force, armour = attacker.magic, defender.res end
  local amount = move.power * force * PARAMS.damage_scale / (PARAMS.armour_base + armour)
  amount = amount * move.against[defender.kind] * (roll(100 - PARAMS.spread, 100 + PARAMS.spread) / 100)
  if defender.back_row and not move.spell then amount = amount * PARAMS.back_row_damage end
  if happens(attacker.crit) then amount = amount * PARAMS.crit_damage end
  hurt(defender, floor(amount + 0.5))
end

local function resistance(target, move)
  return move.resisted_by and target[move.resisted_by] or 0
end

local function is_worthy(unit, target, move)
  if move.heals then return health(target) < (move.potions > 0 and PARAMS.potion_below or PARAMS.heal_below) end
  local status = move.status
  if not status then return true end
  if target[status] > 0 or resistance(target, move) >= 1 then return false end
  if status == "regen" then return health(target) < PARAMS.regen_below end
  if status == "taunt" then return health(unit) > PARAMS.taunt_above end
  return target.team == unit.team or move.power > 0 or target.hp > unit.max_hp
end

local function candidates(unit, move)
  local aim, team = move.aim, unit.team
  return aim == "enemy" and team.foes.standing or aim == "fallen" and team.fallen or team.standing
end

local function is_taunted(unit)
  local foes = unit.team.foes.standing
  for i = 1, foes.n do
    if foes[i].taunt > 0 then return true end
  end
  return false
end

-- Fills `options` with the move's legal targets that pass `test`, and gives how many there are.
local function gather(unit, move, taunted, test)
  local n = 0
  if move.aim == "user" then
    if test(unit, unit, move) then n, options[1] = 1, unit end
  else
    local all = candidates(unit, move)
    local is_free = not taunted or move.area or move.aim ~= "enemy"
    for i = 1, all.n do
      local target = all[i]
      if (is_free or target.taunt > 0) and test(unit, target, move) then
        n = n + 1
        options[n] = target
      end
    end
  end
  options.n = n
  return n
end

local function anyone() return true end

local function can_use(unit, move)
  return move.mp <= unit.mp and move.potions <= unit.team.potions and candidates(unit, move).n > 0
end

local function is_worth_using(unit, move, taunted)
  return gather(unit, move, taunted, is_worthy) >= (move.area and PARAMS.crowd or 1)
end

-- Leaves the move's worthy targets in `options`. Every unit's first move is a free attack, always worth using.
local function choose_move(unit)
  local moves, taunted = unit.moves, is_taunted(unit)
  if unit.hero then
    for i = #moves, 1, -1 do
      local move = moves[i]
      if can_use(unit, move) and is_worth_using(unit, move, taunted) then return move end
    end
  else
    usable.n = 0
    for i = 1, #moves do
      if can_use(unit, moves[i]) then push(usable, moves[i]) end
    end
    for last = usable.n, 2, -1 do
      local other = roll(1, last)
      usable[last], usable[other] = usable[other], usable[last]
    end
    for i = 1, usable.n do
      if is_worth_using(unit, usable[i], taunted) then return usable[i] end
    end
  end
end

local function choose_target(unit)
  local best, n = options[1], options.n
  if n == 1 then return best end
  if best.team == unit.team then
    for i = 2, n do
      if health(options[i]) < health(best) then best = options[i] end
    end
  elseif unit.hero then
    for i = 2, n do
      if options[i].hp < best.hp then best = options[i] end
    end
  else
    best = options[roll(1, n)]
  end
  return best
end

local function covered(target)
  local danger = health(target)
  if danger >= PARAMS.cover_below then return target end
  local allies = target.team.standing
  for i = 1, allies.n do
    local ally = allies[i]
    if ally.covers and ally.stun == 0 and health(ally) > danger then return ally end
  end
  return target
end

local function inflict(user, target, move)
  if target.hp == 0 or happens(resistance(target, move)) then return end
  local status = move.status
  -- The turn that a status lands in does not count against it.
  target[status] = max(target[status], target == user and move.turns + 1 or move.turns)
  if status == "regen" then target.regen_source = user end
  refresh_stats(target)
end

local function affect(user, target, move)
  if move.is_blow and happens(target.eva) then
    if target.counters and target.stun == 0 and happens(PARAMS.counter_chance) then
      strike(target, user, MOVES.attack)
    end
    return
  end
  if move.power > 0 then strike(user, target, move) end
  if move.heals then
    heal(target, move.heal * user.magic + move.heal_hp)
  elseif move.aim == "fallen" then
    heal(target, target.max_hp * PARAMS.raise_share)
    muster()
  end
  if move.status then inflict(user, target, move) end
end

local function act(unit)
  local move = choose_move(unit)
  local target = choose_target(unit)
  unit.mp, unit.team.potions = unit.mp - move.mp, unit.team.potions - move.potions
  if move.area then
    for i = 1, gather(unit, move, false, anyone) do
      if unit.hp > 0 then affect(unit, options[i], move) end
    end
  else
    affect(unit, move.is_blow and covered(target) or target, move)
  end
end

local function enter_phase(boss, phase)
  boss.phase = phase
  refresh_stats(boss)
  for i = 1, PARAMS.minions do
    local minion = boss.minions[i]
    if minion.hp == 0 then
      set_up(minion)
      push(boss.team.summons, minion)
    end
  end
  muster()
end

local function start_turn(unit)
  if unit.has_phases then
    if unit.phase == 1 and health(unit) < PARAMS.second_phase then enter_phase(unit, 2) end
    if unit.phase == 2 and health(unit) < PARAMS.third_phase then enter_phase(unit, 3) end
  end
  if unit.regen > 0 then heal(unit, unit.regen_source.magic * PARAMS.regen_power) end
end

local function end_turn(unit)
  if unit.poison > 0 then hurt(unit, min(unit.max_hp * PARAMS.poison_share, PARAMS.poison_cap)) end
  if unit.hp == 0 then return end
  unit.stun, unit.poison = max(unit.stun - 1, 0), max(unit.poison - 1, 0)
  unit.taunt, unit.regen = max(unit.taunt - 1, 0), max(unit.regen - 1, 0)
  if unit.slow + unit.haste > 0 then
    unit.slow, unit.haste = max(unit.slow - 1, 0), max(unit.haste - 1, 0)
    refresh_stats(unit)
  end
end

local function next_actor()
  local actor, time = nil, math.huge
  for i = 1, field.n do
    local unit = field[i]
    local to_fill = (100 - unit.gauge) / unit.pace
    if to_fill < time then actor, time = unit, to_fill end
  end
  for i = 1, field.n do
    local unit = field[i]
    unit.gauge = unit.gauge + unit.pace * time
  end
  actor.gauge = 0
  return actor
end

local function is_over() return party.standing.n == 0 or monsters.standing.n == 0 end

local function battle()
  for t = 1, 2 do
    local team = teams[t]
    team.potions = LINE_UP[t].potions
    for i = 1, team.summons.n do team.summons[i].hp = 0 end
    for i = 1, #team.listed do set_up(team.listed[i]) end
  end
  muster()
  for round = 1, 10000 do
    for i = 1, field.n do field[i].is_waiting = true end
    waiting = field.n
    while waiting > 0 do
      local unit = next_actor()
      stop_waiting(unit)
      start_turn(unit)
      if unit.stun == 0 then act(unit) end
      if unit.hp > 0 and not is_over() then end_turn(unit) end
      if is_over() then return min(party.standing.n, 1), round end
    end
  end
  return 0, 10000
end

-- Turnwright's compiling is not timed, so neither is the bulk of LuaJIT's.
local WARM_UP = 5000
for trial = trials + 1, trials + WARM_UP do
  reseed(trial)
  battle()
end

local wins, rounds, start = 0, 0, os.clock()
for trial = 1, trials do
  reseed(trial)
  local won, length = battle()
  wins, rounds = wins + won, rounds + length
end
print(string.format("%d %d %f", wins, rounds, os.clock() - start))
