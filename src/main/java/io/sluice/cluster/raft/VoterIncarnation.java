package io.sluice.cluster.raft;

import io.sluice.catalog.Node;
import io.sluice.model.Address;
import org.apache.ratis.protocol.RaftPeer;
import org.apache.ratis.protocol.RaftPeerId;

/**
 * A voter's identity in Raft. A node that loses its Raft files gets a new number, so that Raft treats it as a new
 * voter. The catalog stores the number as {@link io.sluice.catalog.Membership#incarnation}.
 */
public record VoterIncarnation(long number, Address address) {
    public static VoterIncarnation of(Node voter) {
        return new VoterIncarnation(voter.member().incarnation(), voter.member().address());
    }

    static VoterIncarnation of(RaftPeer peer) {
        return new VoterIncarnation(Long.parseLong(peer.getId().toString()), Address.parse(peer.getAddress()));
    }

    RaftPeerId id() {
        return RaftPeerId.valueOf(Long.toString(number));
    }

    RaftPeer peer() {
        return RaftPeer.newBuilder().setId(id()).setAddress(address.toString()).build();
    }
}
