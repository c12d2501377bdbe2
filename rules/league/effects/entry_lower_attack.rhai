const TAGS = ["ability"];

fn on_enter(unit) {
    for foe in unit.enemies {
        if cover_of(foe) == 0 {
            change_stages(foe, "daunt");
        }
    }
}
