const STAGE_OF = #{ atk: "atk_stage", def: "def_stage", spa: "spa_stage", spd: "spd_stage", spe: "spe_stage" };

fn stage_of(unit, stat) {
    unit.stat(STAGE_OF[stat])
}

// Each stage up adds half of the stat, and stages down divide it likewise.
fn stat_at(unit, stat, stage) {
    let staged = floor(unit.stat(stat) * (2 + max(stage, 0)) / (2 - min(stage, 0)));
    unit.fold("modify_stat", staged, stat)
}

// `row` is one of tables/stages.csv, or "" for no change.
fn change_stages(unit, row) {
    if row == "" || !unit.on_field {
        return;
    }
    for stat in STAGE_OF.keys() {
        let change = lookup("stages", row, stat);
        let stage = clamp(stage_of(unit, stat) + change, -params.max_stage, params.max_stage);
        if stage != stage_of(unit, stat) {
            unit.set_stat(STAGE_OF[stat], stage);
            say(`${unit.name}'s ${stat} ${if change > 0 { "rises" } else { "falls" }} to stage ${stage.to_int()}`);
        }
    }
}

fn clear_stages(unit) {
    for stage in STAGE_OF.values() {
        unit.set_stat(stage, 0);
    }
}
