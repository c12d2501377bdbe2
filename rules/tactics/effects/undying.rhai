fn on_faint(unit, hit) {
    this.remove();
    unit.revive(unit.max_hp / 2);
}
