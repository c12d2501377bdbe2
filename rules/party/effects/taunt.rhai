// targets.rhai makes enemies aim at whoever has this.
const DURATION_IN = "turns";
