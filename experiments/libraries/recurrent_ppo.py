"""A recurrent PPO in one file: it trains on the task recall-easy, and ends in `hatsim.evaluate`.

python experiments/libraries/recurrent_ppo.py [--seed N] [--steps N] [--forget]

One small GRU reads the events once for each object, and so learns where that object lies. An auxiliary loss
teaches it from `hidden_cards()`. Those are labels only: the network never gets them as an input.
"""

import argparse
import time
from typing import Any

import gymnasium
import numpy as np
import torch
from torch import Tensor, nn
from torch.distributions import Categorical
from torch.nn.functional import cross_entropy, one_hot

import hatsim

TABLES = 128
HORIZON = 8
EPOCHS = 1
MINIBATCHES = 4
LEARNING_RATE = 0.02
GAMMA = 0.8
GAE_LAMBDA = 0.7
CLIP = 0.2
ENTROPY_WEIGHT = 0.01
VALUE_WEIGHT = 0.5
BELIEF_WEIGHT = 1.0
MAX_GRADIENT_NORM = 1.0
HIDDEN = 24
EVENT_KINDS = 6
CLAIM = 4  # the kind of event; docs/reference/not_a_hat.md lists them


def make_tables(count: int, **settings: Any) -> Any:
    return gymnasium.make_vec(
        "hatsim/SuiteRecallEasy-v2", count, encoding="ids", autoreset_mode="SameStep", **settings
    )


class Agent(nn.Module):
    def __init__(self, tables: Any, forgets: bool = False) -> None:
        """With `forgets`, it starts every decision with a blank state."""
        super().__init__()
        self.forgets = forgets
        self.layout = tables.observation_layout
        self.players = tables.options["players"]
        self.objects = tables.options["items"]
        self.state_size = self.objects * HIDDEN
        positions = self.players + 1
        self.gru = nn.GRUCell(2 * EVENT_KINDS + self.players, HIDDEN)
        self.belief = nn.Linear(HIDDEN, positions)
        self.claim = nn.Linear(positions, 2)
        self.answer = nn.Linear(positions, 2)
        self.critic = nn.Sequential(nn.Linear(2 * positions + 1, 32), nn.Tanh(), nn.Linear(32, 1))

    def names_object(self, ids: Tensor) -> Tensor:
        """Returns a flag for each object. Ids count from 1, and 0 is none."""
        return one_hot(ids, self.objects + 1)[..., 1:].float()

    def read(self, events: Tensor, hidden: Tensor) -> Tensor:
        """Feeds the GRU each table's events since the agent's last decision, oldest first."""
        # The answer to a claim repeats its name, so claims need not be read.
        is_read = (events[..., 0] > 0) & (events[..., 0] != CLAIM)
        order = is_read.cumsum(dim=1) * is_read
        for number in range(1, int(order.max()) + 1):
            rows, columns = torch.nonzero(order == number, as_tuple=True)
            kind, seat, name, _ = events[rows, columns].unbind(dim=1)
            kinds = one_hot(kind - 1, EVENT_KINDS)[:, None].expand(-1, self.objects, -1)
            seats = one_hot(seat - 1, self.players)[:, None].expand(-1, self.objects, -1)
            kinds_if_named = kinds * self.names_object(name)[..., None]
            tokens = torch.cat([kinds, seats, kinds_if_named], dim=2)
            updated = self.gru(tokens.flatten(0, 1), hidden[rows].flatten(0, 1))
            hidden = hidden.index_copy(0, rows, updated.view(-1, self.objects, HIDDEN))
        return hidden

    def forward(self, observations: Tensor, masks: Tensor, states: Tensor) -> tuple[Tensor, ...]:
        """Returns the logits, the values, each object's logit for each position, and the next states."""
        observations = observations.long()
        if self.forgets:
            states = torch.zeros_like(states)
        events = observations[:, self.layout["events"]].reshape(len(observations), -1, 4)
        hidden = self.read(events, states.view(-1, self.objects, HIDDEN))
        beliefs = self.belief(hidden)
        places = 4 * beliefs.softmax(dim=1)
        is_claimed = self.names_object(observations[:, self.layout["claim"]])
        claimed_place = (is_claimed @ places).squeeze(1)
        noop = torch.zeros(len(masks), 1)
        logits = torch.cat([noop, self.answer(claimed_place), self.claim(places).flatten(1)], dim=1)
        logits = logits.masked_fill(masks == 0, -1e9)
        summary = torch.cat([claimed_place, places.amax(dim=1), is_claimed.sum(dim=2)], dim=1)
        values = self.critic(summary.detach()).squeeze(1)
        return logits, values, beliefs, hidden.flatten(1)

    def act(self, observations: Any, masks: Any, states: Any) -> tuple[Tensor, Tensor]:
        """Is the function for `hatsim.policy_bot`."""
        logits, _, _, states = self(torch.tensor(observations), torch.tensor(masks), torch.tensor(states))
        return logits, states


def train(steps: int, seed: int = 0, forgets: bool = False) -> Agent:
    torch.manual_seed(seed)
    tables = make_tables(TABLES, reward="score")  # a penalty is paid at once, and a win only at the end
    agent = Agent(tables, forgets)
    optimizer = torch.optim.Adam(agent.parameters(), LEARNING_RATE, eps=1e-5)

    seen, _ = tables.reset(seed=seed)
    observations = torch.zeros(HORIZON, *seen["observation"].shape, dtype=torch.int16)
    masks = torch.zeros(HORIZON, *seen["action_mask"].shape, dtype=torch.int8)
    hidden_cards = torch.zeros(HORIZON, TABLES, agent.players + 1, dtype=torch.long)
    actions = torch.zeros(HORIZON, TABLES, dtype=torch.long)
    log_probs = torch.zeros(HORIZON, TABLES)
    values = torch.zeros(HORIZON + 1, TABLES)
    rewards = torch.zeros(HORIZON, TABLES)
    goes_on = torch.zeros(HORIZON, TABLES)
    states = torch.zeros(TABLES, agent.state_size)

    updates = steps // (TABLES * HORIZON)
    for update in range(updates):
        optimizer.param_groups[0]["lr"] = LEARNING_RATE * (1 - update / updates)

        # Play.
        first_states = states
        with torch.no_grad():
            for t in range(HORIZON):
                observations[t] = torch.tensor(seen["observation"])
                masks[t] = torch.tensor(seen["action_mask"])
                hidden_cards[t] = torch.tensor(tables.hidden_cards().objects)
                logits, values[t], _, states = agent(observations[t], masks[t], states)
                policy: Any = Categorical(logits=logits)
                actions[t] = policy.sample()
                log_probs[t] = policy.log_prob(actions[t])
                seen, reward, terminated, truncated, _ = tables.step(actions[t].numpy())
                rewards[t] = torch.tensor(reward)
                goes_on[t] = torch.tensor(~(terminated | truncated))  # a rare capped game counts as over
                states = states * goes_on[t, :, None]
            last_observations = torch.tensor(seen["observation"])
            _, values[HORIZON], _, _ = agent(last_observations, torch.tensor(seen["action_mask"]), states)

        # Estimate the advantages.
        advantages = torch.zeros(HORIZON + 1, TABLES)
        for t in reversed(range(HORIZON)):
            delta = rewards[t] + GAMMA * goes_on[t] * values[t + 1] - values[t]
            advantages[t] = delta + GAMMA * GAE_LAMBDA * goes_on[t] * advantages[t + 1]
        returns = advantages + values
        advantages = (advantages - advantages[:-1].mean()) / (advantages[:-1].std() + 1e-8)

        # Learn. A minibatch is some tables' whole sequences.
        for _ in range(EPOCHS):
            for rows in torch.randperm(TABLES).chunk(MINIBATCHES):
                replayed = first_states[rows]
                loss = torch.zeros(())
                for t in range(HORIZON):
                    logits, value, beliefs, replayed = agent(observations[t, rows], masks[t, rows], replayed)
                    replayed = replayed * goes_on[t, rows, None]
                    policy = Categorical(logits=logits)
                    ratio = (policy.log_prob(actions[t, rows]) - log_probs[t, rows]).exp()
                    clipped = ratio.clamp(1 - CLIP, 1 + CLIP)
                    loss -= torch.min(ratio * advantages[t, rows], clipped * advantages[t, rows]).mean()
                    loss -= ENTROPY_WEIGHT * policy.entropy().mean()
                    loss += VALUE_WEIGHT * (value - returns[t, rows]).square().mean()
                    belief_loss = cross_entropy(beliefs, hidden_cards[t, rows], ignore_index=-1)
                    loss += BELIEF_WEIGHT * belief_loss
                optimizer.zero_grad()
                torch.autograd.backward(loss / HORIZON)
                nn.utils.clip_grad_norm_(agent.parameters(), MAX_GRADIENT_NORM)
                optimizer.step()
        if update % 20 == 0:
            print(f"update {update}: reward {rewards.mean():.3f}, belief loss {belief_loss.item():.3f}")
    return agent


@torch.no_grad()
def win_rate(agent: Agent, games: int = 4000) -> float:
    """Measures the agent in the environment, in the first game of each of many tables."""
    tables = make_tables(games, reward="win")
    seen, _ = tables.reset(seed=1_000_000)
    states = np.zeros((games, agent.state_size), np.float32)
    is_playing = np.ones(games, np.bool_)
    total = 0.0
    while is_playing.any():
        actions = seen["action_mask"].argmax(axis=1)  # any legal one will do where the first game is over
        rows = np.flatnonzero(is_playing)
        logits, next_states = agent.act(seen["observation"][rows], seen["action_mask"][rows], states[rows])
        states[rows] = next_states.numpy()
        policy: Any = Categorical(logits=logits)
        actions[rows] = policy.sample().numpy()
        seen, rewards, terminated, truncated, _ = tables.step(actions)
        total += rewards[rows].sum()
        is_playing &= ~(terminated | truncated)
    return float(total / games + 1 / agent.players)


def evaluate(agent: Agent, games: int | None = None) -> hatsim.SuiteResults:
    bot = hatsim.policy_bot(agent.act, agent.state_size, env=make_tables(1), returns="logits")
    return hatsim.evaluate(bot, "recall-easy", games=games, name="recurrent PPO", track="labels")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--steps", type=int, default=80_000)
    parser.add_argument("--forget", action="store_true", help="carry no state between decisions")
    arguments = parser.parse_args()
    torch.set_num_threads(1)
    start = time.process_time()
    trained = train(arguments.steps, arguments.seed, arguments.forget)
    print(f"Training took {time.process_time() - start:.0f} CPU seconds")
    print(f"In the environment it wins {win_rate(trained):.1%}")
    print(evaluate(trained))
