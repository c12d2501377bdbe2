// A letter that costs the least against the best keeper.
fn guess(game) {
    game.solve(params.solver_nodes).letter
}
