const IMMUNE_TYPES = #{
    burn: ["Fire"],
    paralysis: ["Electric"],
    toxic: ["Poison", "Steel"],
    sand: ["Rock", "Ground", "Steel"],
};

fn shrugs_off(unit, effect) {
    (IMMUNE_TYPES[effect] ?? []).some(|kind| unit.has_type(kind))
}

// A unit holds one status at a time.
fn can_catch(unit, status) {
    unit.on_field && !shrugs_off(unit, status) && !unit.effects.some(|effect| effect.has_tag("status"))
}
