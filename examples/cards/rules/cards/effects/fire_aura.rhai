fn damage_dealt(unit, hit) {
    hit.amount + if hit.move.name.contains("fire") { 3 } else { 1 }
}
