// Who attacks next and where newcomers stand, exactly as in Firestone's simulator of
// Hearthstone Battlegrounds. For a plainer game, empty `shift_slots`, `inherit_mark` and
// `mark_tokens`: every newcomer then joins the queue as one that has yet to attack.

// A minion's mark is "" while it waits, "acted" after its go, and "passed" once the
// attack has moved on to its right.
fn next_in_line(row) {
    if row.all(|unit| unit.mark != "") {
        for unit in row {
            unit.mark = "";
        }
    }
    let next = row.find(|unit| unit.mark == "");
    for unit in row.extract(0, next.position) {
        unit.mark = "passed";
    }
    next
}

// One that died in its own go has handed on its mark already, without this.
fn finish_go(unit) {
    unit.mark = "acted";
}

// A dead minion's slot counts the survivors on its right.
fn note_slots(dead) {
    for unit in dead {
        let gaps = dead.filter(|other| other.team == unit.team && other.position < unit.position);
        unit.slot = unit.team.units.len() - (unit.position - gaps.len());
    }
}

fn vacated_position(dead) {
    dead.team.units.len() - dead.slot.to_int()
}

// Only tokens strictly inside the slot widen it, so a minion revives to the right of its own.
fn shift_slots(dead, tokens) {
    for unit in dead {
        for token in tokens.filter(|token| token.team == unit.team) {
            let on_its_right = token.allies.len() - token.position;
            if on_its_right < unit.slot {
                unit.slot += 1;
            }
        }
    }
}

fn inherit_mark(heir, dead) {
    heir.mark = if dead.mark == "passed" {
        "acted"
    } else if dead.slot == 0 {
        ""
    } else {
        dead.team.units[vacated_position(dead)].mark
    };
}

// Each of the dead overwrites the marks of all the wave's tokens, even the enemy's. The
// last one decides, but it may read a mark that an earlier one wrote.
fn mark_tokens(dead, tokens) {
    if tokens.is_empty() {
        return;
    }
    for side in sides_by_lot(dead) {
        side.reverse();
        for unit in side {
            for token in tokens {
                inherit_mark(token, unit);
            }
        }
    }
}
