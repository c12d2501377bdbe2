// What the columns of moves.csv do.
fn use_move(user, target, move) {
    if must_charge(user, move) {
        user.add_effect(move.charge, 1);
        return;
    }
    if move.charge != "" {
        user.remove_effect(move.charge);
    }
    if target != user && !connects(user, target, move) {
        return;
    }

    // Read first, since cover also shields from the blow that breaks it.
    let cover = if target == user { 0.0 } else { cover_of(target) };
    let hp = target.hp;
    // The host strikes, or runs the move's script. A status move that its row describes needs neither.
    if move.category != "status" || (move.status == "" && move.user_stages == "" && move.target_stages == "") {
        previous::use_move(user, target, move);
    }
    if move.category != "status" {
        let dealt = hp - target.hp + cover - cover_of(target);
        follow_attack(user, target, move, dealt, cover > 0);
    } else if cover > 0 {
        say(`It does not get through to ${target.name}`);
    } else {
        change_stages(user, move.user_stages);
        afflict(target, move);
    }
    if move.has_tag("switch_out") && !is_over() {
        user.swap_out();
    }
}

fn must_charge(unit, move) {
    move.charge != "" && !unit.has_effect(move.charge)
}

fn connects(user, target, move) {
    let heeds_chart = move.category != "status" || move.has_tag("heeds_chart");
    if target.fold("is_immune", heeds_chart && effectiveness(move.type, target) == 0, move) {
        say(`${target.name} is immune`);
        return false;
    }
    if move.has_tag("sure_for_own_type") && user.has_type(move.type) {
        return true;
    }
    if target.fold("is_out_of_reach", false) || !succeeds(move.accuracy) {
        say(`${user.name} misses`);
        return false;
    }
    true
}

fn follow_attack(user, target, move, dealt, was_covered) {
    if !was_covered && target.on_field {
        target.emit("on_hp_lost");
    }
    if move.drain > 0 {
        user.heal(ceil(dealt * move.drain / 100));
    }
    change_stages(user, move.user_stages);
    if !was_covered {
        afflict(target, move);
    }
    if move.recoil > 0 {
        lose_hp(user, max(1, round(dealt * move.recoil / 100)));
    }
    user.emit("after_attack");
}

fn afflict(target, move) {
    change_stages(target, move.target_stages);
    if move.status == "" {
        return;
    }
    if can_catch(target, move.status) && succeeds(move.status_chance) {
        target.add_effect(move.status);
    } else if move.category == "status" {
        say("It fails");
    }
}

// What is certain draws no dice, which keeps a scenario's `dice` short.
fn succeeds(percent) {
    percent >= 100 || chance(percent / 100)
}
