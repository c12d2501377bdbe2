fn damage_taken(unit, hit) {
    this.remove();
    hit.amount * if tagged("burst").call(hit.move) { 1.5 } else { 1.25 }
}
