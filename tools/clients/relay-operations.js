// What relay.js gives to Relay's compiler: a refetchable fragment on every Node, and one that pages every connection.
import { graphql } from "relay-runtime";

graphql`
  fragment Posts_user on User
  @refetchable(queryName: "PostsPageQuery")
  @argumentDefinitions(first: { type: "Int", defaultValue: 2 }, after: { type: "String" }) {
    posts(first: $first, after: $after) @connection(key: "Posts_posts") {
      edges { node { id text } }
    }
  }
`;

graphql`
  fragment Home_query on Query
  @refetchable(queryName: "HomePageQuery")
  @argumentDefinitions(first: { type: "Int" }, after: { type: "String" }, last: { type: "Int" }, before: { type: "String" }) {
    homeFeed(first: $first, after: $after, last: $last, before: $before) @connection(key: "Home_homeFeed") {
      edges { node { post { text } } }
    }
  }
`;

graphql`query ProfileQuery { me { ...Posts_user } }`;
graphql`fragment Top_query on Query @refetchable(queryName: "TopQuery") { homeFeed(first: 1) { pageInfo { endCursor } } }`;
graphql`fragment Card_post on Post @refetchable(queryName: "CardRefetchQuery") { text likeCount author { handle } }`;
graphql`fragment Picture_media on Media @refetchable(queryName: "PictureRefetchQuery") { best { url } }`;
graphql`fragment Row_notification on Notification @refetchable(queryName: "RowRefetchQuery") { read }`;

graphql`fragment Followers_user on User @refetchable(queryName: "FollowersPageQuery") {
  followers(first: $first, after: $after) @connection(key: "Followers_followers") { edges { node { handle } } }
}`;

graphql`fragment Following_user on User @refetchable(queryName: "FollowingPageQuery") {
  following(first: $first, after: $after) @connection(key: "Following_following") { edges { node { handle } } }
}`;

graphql`fragment Replies_post on Post @refetchable(queryName: "RepliesPageQuery") {
  replies(first: $first, after: $after) @connection(key: "Replies_replies") { edges { node { text } } }
}`;

graphql`fragment Likers_post on Post @refetchable(queryName: "LikersPageQuery") {
  likedBy(first: $first, after: $after) @connection(key: "Likers_likedBy") { edges { node { handle } } }
}`;

graphql`fragment Inbox_query on Query @refetchable(queryName: "InboxPageQuery") {
  notifications(first: $first, after: $after) @connection(key: "Inbox_notifications") { edges { node { kind } } }
}`;

graphql`fragment Blocked_query on Query @refetchable(queryName: "BlockedPageQuery") {
  blockedUsers(first: $first, after: $after) @connection(key: "Blocked_blockedUsers") { edges { node { handle } } }
}`;

graphql`fragment FoundPosts_query on Query @refetchable(queryName: "FoundPostsPageQuery") {
  searchPosts(query: $query, first: $first, after: $after) @connection(key: "FoundPosts_searchPosts") { edges { node { text } } }
}`;

graphql`fragment FoundUsers_query on Query @refetchable(queryName: "FoundUsersPageQuery") {
  searchUsers(query: $query, first: $first, after: $after) @connection(key: "FoundUsers_searchUsers") { edges { node { handle } } }
}`;
