package io.sluice.admin.api;

import static io.sluice.admin.http.RoutePermission.PUBLIC;

import io.sluice.admin.body.Login;
import io.sluice.admin.http.Budget;
import io.sluice.admin.http.Endpoint;
import io.sluice.admin.http.Exchange;
import io.sluice.admin.http.SessionCookie;
import io.sluice.catalog.access.User;
import io.sluice.model.ErrorCode;
import io.sluice.security.Logins;
import io.sluice.security.RequiredPermission;
import io.sluice.security.SecurityContext;
import io.vertx.core.Future;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The endpoints with which the console logs in and out. */
record SessionApi(Logins logins, Budget budget) {
    private static final String SESSION = Endpoint.API + "/session";
    private static final int MAX_LOGIN_BYTES = 4 << 10;

    /** {@code enforced} is whether access is controlled. */
    record State(boolean enforced, @Nullable String user, User.@Nullable Role role) {}

    /** {@code budget} is not that of other changes, because anyone may use it up. */
    List<Endpoint> endpoints() {
        return List.of(
                Endpoint.get(SESSION, PUBLIC, "Says who the caller is.")
                        .showing(State.class, http -> stateOf(http.security())),
                Endpoint.post(SESSION, PUBLIC, "Logs in with a password, and sets a cookie.")
                        .accepting(Login.class, budget, MAX_LOGIN_BYTES, ErrorCode.INVALID_REQUEST)
                        .answering(State.class, this::logIn),
                Endpoint.delete(SESSION, PUBLIC, "Logs out.").showing(State.class, this::logOut));
    }

    private Future<State> logIn(Exchange http, Login login) {
        SecurityContext security = http.security().anonymous();
        return logins.checkPassword(security, login.name(), login.password()).map(user -> {
            security.check(RequiredPermission.Rank.USER);
            SessionCookie.set(http, logins.begin(user, security.catalog()));
            return stateOf(security);
        });
    }

    private State logOut(Exchange http) {
        String id = SessionCookie.find(http);
        if (id != null) {
            logins.end(id);
        }
        SessionCookie.clear(http);
        return stateOf(http.security().anonymous());
    }

    private static State stateOf(SecurityContext security) {
        String name = security.name();
        User user = name == null ? null : security.catalog().access().users().get(name);
        return new State(security.isGuarded(), name, user == null ? null : user.role());
    }
}
