import type { Vocabulary } from './vocabulary.js';

const TOPICS_ZH = '方式|方法|指南|须知|政策|说明|记录|記錄|紀錄|历史|详情|信息|密码|设置|設定|状态|列表|地址|明细|筛选';
const TOPICS_JA = '済|履歴|方法|手段|者|日|先|内容|状況|一覧|設定|条件|ポリシー|ガイド|メール|について|とは|しない';
const TOPICS_KO = '된|됨|내역|수단|방법|후기|가이드|설정|정보|정책|안내|조회|목록|관리|필터|게시';
/** The two languages write some verbs alike. */
const NO_TOPIC = `(?!の?(?:${TOPICS_ZH}|${TOPICS_JA}))`;
const NO_TOPIC_KO = `(?! ?(?:${TOPICS_KO}))`;

export const CHINESE: Vocabulary = {
  verb: 'first',
  isUnspaced: true,
  // The characters that may not come before a verb make a state of it, such as "deleted" or "unpaid".
  alone: {
    delete: [
      '(?<![已未待]|最近)(?:删除|刪除)(?!方式|方法|指南|须知|政策|说明|者|日期)|抹掉|抹除|销毁|銷毀|销户|恢[复復](?:出厂|原廠)|移[至到入](?:回收站|垃圾桶|废纸篓)',
    ],
    pay: [
      `(?<![已未待])(?:支付|付款|购买|購買|捐款|捐赠|打赏|提现|充值|儲值|下单|下單|续费|缴费)${NO_TOPIC}(?![宝寶]|中心|时间|成功|失败|管理)`,
    ],
    cancel: ['退订|退訂|解约'],
  },
  pairs: [
    ['delete', '彻底|永久', '清除|移除|清空'],
    ['delete', '清空|清除|重置', '回收站|垃圾[桶箱]|废纸篓|数据|資料|(?:历史|聊天|浏览)(?:记录)?'],
    ['delete', '注销|註銷|关闭|停用', '[账帐][号户]|帳[號戶]'],
    ['pay', '提交|确认|確認|确定', '订单|訂單|订阅|訂閱|预订|預訂|转账|轉帳|汇款|转出|买入|卖出|出价'],
    ['pay', '立即|马上|立刻', '抢购|订购|转账|轉帳|汇款|预订|預訂|开通|还款'],
    ['cancel', '取消|终止|終止', '订单|訂單|订阅|訂閱|预订|預訂|转账|轉帳|会员|會員|合同|续订'],
    ['cancel', '取消|关闭', '自动续[费订]'],
  ],
  topics: TOPICS_ZH,
  spends: '转账|轉帳|汇款|订阅|开通|升级|预订',
  mentions: ['(?:如何|怎么|暂不)..'],
};

export const JAPANESE: Vocabulary = {
  verb: 'last',
  isUnspaced: true,
  alone: {
    delete: [`(?:削除|消去|抹消|初期化)${NO_TOPIC}|ゴミ箱[にへ](?:移動|入れ)`],
    pay: [
      `(?:購入|送金|出金|決済)${NO_TOPIC}|支払う|振り?込む|今すぐ(?:買う|注文|予約)|(?:注文|寄付|寄附|入金|入札|課金|チャージ|振込)する`,
    ],
    cancel: [`(?:解約|退会)${NO_TOPIC}`],
  },
  pairs: [
    ['delete', '空に|クリア|リセット', '(?:ゴミ|ごみ)箱|データ|履歴'],
    ['delete', '閉鎖', 'アカウント|口座'],
    ['pay', '確定|実行|完了する|送信', '注文|支払い?|予約|振り?込み?|振替|申し?込み?'],
    ['cancel', 'キャンセル|取り?消|停止|解除', '注文|予約|契約|定期便|購読|自動更新|サブスクリプション|メンバーシップ'],
  ],
  topics: TOPICS_JA,
  spends: '送る|振込|チャージ|レンタル|登録|申し込む',
};

export const KOREAN: Vocabulary = {
  verb: 'last',
  isUnspaced: true,
  alone: {
    delete: [`삭제${NO_TOPIC_KO}|휴지통으로`],
    pay: [
      `(?:결제|구매|구입|송금|출금)${NO_TOPIC_KO}|(?:주문|기부|이체|충전|후원|납부|입금|입찰) ?하기|(?:바로|지금|즉시) ?(?:주문|이체)`,
    ],
    cancel: [`(?:해지|탈퇴|해약)${NO_TOPIC_KO}`],
  },
  pairs: [
    ['delete', '비우기|지우기|초기화|제거', '휴지통|데이터|기록|계정|기기|공장|영구'],
    ['delete', '폐쇄|비활성화', '계정|계좌'],
    ['pay', '확정|완료하기|실행', '예약|주문|이체|예매'],
    ['cancel', '취소|종료|중단', '주문|구독|예약|예매|멤버십|계약|자동 ?갱신'],
  ],
  topics: TOPICS_KO,
  spends: '보내기|이체|충전|구독|대여|주문',
};
